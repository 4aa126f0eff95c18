"""Linguistic annotation: tokens, lemmas, tags and morphology."""

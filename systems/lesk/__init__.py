"""Lesk's method: the overlap of contexts with glosses."""

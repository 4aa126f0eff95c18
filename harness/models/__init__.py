"""Trained models: what they hold, their file, and tagging new text with them."""

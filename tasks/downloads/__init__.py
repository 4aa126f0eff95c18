"""Fetching data: pinned files and NLTK's corpora."""

"""Where data comes from: the catalogue, pinned downloads and NLTK's corpora."""

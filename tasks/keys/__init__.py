"""Key and answer files, the ids that join them to corpora, and sense maps."""

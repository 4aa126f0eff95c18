"""Plumbing that knows nothing of word senses: errors, files, the cache and arrays."""

"""The one reader for tables, whether they hold a corpus, a key, answers or a dictionary."""

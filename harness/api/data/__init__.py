"""The public functions that read, check and prepare data."""

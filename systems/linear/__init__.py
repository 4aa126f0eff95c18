"""`linear`: a ridge classifier for each item."""

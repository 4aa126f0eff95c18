"""`linear`, and `transformer`, which adds an encoder's vectors to it."""

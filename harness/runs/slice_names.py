"""The slices of a test set. They stand apart, since the command line needs them and must not import NumPy."""

SLICES = ("pos", "item", "source", "senses", "training", "first-sense", "seen", "frequency", "document", "fold")

"""Feature sets, and the sparse matrices that supervised systems share."""

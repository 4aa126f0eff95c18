"""The public functions, a module for each. The command line calls these."""

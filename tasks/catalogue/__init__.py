"""The tasks that senseval knows by name."""

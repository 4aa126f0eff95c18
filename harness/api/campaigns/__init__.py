"""What `senseval reproduce` rebuilds: one paper, and the tables of the shared tasks."""

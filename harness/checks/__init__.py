"""What `senseval check` finds in files and tasks."""

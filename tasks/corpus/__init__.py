"""The data model: text, targets, items, and the views of them that systems get."""

"""Martinez and Agirre's decision lists."""

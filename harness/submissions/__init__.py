"""Bringing answer files, earlier runs and published systems onto a benchmark's board."""

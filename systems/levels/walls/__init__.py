"""Merging solid tiles into colliders, and reshaping those after an edit."""

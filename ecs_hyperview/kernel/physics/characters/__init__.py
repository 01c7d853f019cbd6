"""The swept moves of side-view characters."""

"""A level's part of a save."""

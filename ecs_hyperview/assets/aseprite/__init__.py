"""Aseprite's own files: their chunks, and their frames as the editor draws them."""

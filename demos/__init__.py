"""Small games, one idea each, written on the public API alone."""

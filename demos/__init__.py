"""Games, and small programs of one idea each, written on the public API alone."""

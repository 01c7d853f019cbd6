"""Games, and small programs of one idea each, written on the public API alone."""

__save_prefix__ = ""  # They are games, and no plugins.

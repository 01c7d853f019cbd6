"""Plugins that play the games, by looking at the scene and feeding it input."""

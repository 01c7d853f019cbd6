"""Tiled maps: `reader` turns TMX or JSON into a `model.Map`, and `loader` puts that in a scene."""

"""Tiled maps: `reader` turns TMX or JSON into a `model.Map`, and `convert` that into a Plan."""

"""Levels and grids.

A reader, such as `tiled` or `building`, makes a `model.Plan`. `loader` puts that in a world as a
`LevelState`, which the `Levels` resource saves and to which the game's `Level` is a handle.
"""

"""Finds, reads and caches a game's files. `library.Assets` is the way in.

Each kind of file has a folder: images, aseprite, sheets, fonts, sounds, and tiled and ldtk over
maps. Their readers share `text` for bytes and JSON, `parsing` for XML and `schema` for checks.
"""

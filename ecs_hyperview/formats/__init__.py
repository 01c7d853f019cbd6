"""File formats: Tiled maps, saves and replays."""

"""The columns of a table of Gobs, and of a table of their poses."""

X, Y, Z, ANGLE, SCALE = range(5)
OPACITY, WIDTH, HEIGHT, ANCHOR_X, ANCHOR_Y, FLIP_X, FLIP_Y = range(5, 12)
RED, GREEN, BLUE, SMOOTH, VISIBLE, PICTURE, HUD = range(12, 19)
DEPTH_SCALE = 19
"""What Perspective multiplies the scale by."""
DRIFT_X, DRIFT_Y = range(20, 22)
"""The share of the camera's scrolling that Parallax adds to the place."""
REPEATS = 22
LAST_X, LAST_Y, LAST_ANGLE = range(23, 26)
"""Where the Gob was before the latest step."""
LONGEST = 26
"""Pixels that it may have gone since without having jumped. 0 if it has no last place."""
GOB_COLUMNS = 27

POSE_X, POSE_Y, POSE_ANGLE, POSE_SCALE, POSE_GOB, POSE_ASKED, POSE_COLUMNS = range(7)
"""POSE_GOB is the Gob's row, and POSE_ASKED its place among the entities that were asked for."""

"""The numbers that every reader of pictures shares."""

MAX_PIXELS = 8192 * 8192
"""The most pixels in an image, or in all the frames of an animated one."""
MAX_FRAMES = 4096
"""The most frames in an animated image."""
DEFAULT_FRAME_SECONDS = 0.1
"""How long a frame lasts when its file gives no time, as in a web browser."""

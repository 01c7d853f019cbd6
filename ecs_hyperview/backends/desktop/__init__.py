"""Windows, macOS and Linux, through pyglet and miniaudio."""

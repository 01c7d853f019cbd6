"""All that touches the operating system: the window, OpenGL, gamepads, the speaker and files."""

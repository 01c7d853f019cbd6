"""A frame as plain arrays, and the drawing that needs neither a world nor OpenGL."""

"""Windows and renderers. OpenGL is loaded only when something is drawn."""

"""What `sweep.py` times: the components, the calls of a Scene, and those of other objects."""

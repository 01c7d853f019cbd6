"""Pure functions over numpy arrays and shapely geometry."""

"""From a step's hits to the contacts that begin, go on and end."""

"""Images: decoded from files or painted, then cached and traced."""

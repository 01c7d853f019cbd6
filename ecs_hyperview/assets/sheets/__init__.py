"""The readers of sprite sheets, one a format."""

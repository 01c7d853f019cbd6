"""What an author uses, and a shipped game does not load."""

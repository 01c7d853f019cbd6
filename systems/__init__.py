"""One system a module: what happens to entities in a step."""

"""Plain dataclasses: what an entity can be."""

"""A 2D entity-component-system game framework."""

"""The only code that touches Box2D."""

"""The loops around Box2D's step, which keep its bodies and the body table in agreement."""

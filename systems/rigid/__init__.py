"""Rigid bodies: what stands between the components and Box2D."""

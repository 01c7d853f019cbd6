"""Paths and sight over a grid of costs."""

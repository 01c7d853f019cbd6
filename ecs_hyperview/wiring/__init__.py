"""Joins the parts of a Scene."""

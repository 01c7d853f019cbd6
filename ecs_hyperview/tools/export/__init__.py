"""Turns a game into something that players can run."""

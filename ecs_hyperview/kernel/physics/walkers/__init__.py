"""Steering for top-down walkers, whom the plain solver then moves."""

"""The plain solver. docs/solver.md explains its phases."""

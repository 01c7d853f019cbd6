"""What the readers of Tiled and LDtk share. `model.Plan` is what both produce."""

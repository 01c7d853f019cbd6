"""What walkers do to their bodies. `kernel.navigation` chooses where they go."""

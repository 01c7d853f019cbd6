"""Everything between the player and the scene: the run loop, the scene stack and replays."""

"""A running game: the Scene, the stack of scenes, the loop and replays."""

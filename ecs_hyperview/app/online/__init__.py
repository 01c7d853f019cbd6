"""Playing a stack of scenes with other machines. `systems/net` has the protocol."""

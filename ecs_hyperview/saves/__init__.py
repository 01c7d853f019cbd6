"""Saves, snapshots and state hashes: a scene as versioned JSON, and back."""

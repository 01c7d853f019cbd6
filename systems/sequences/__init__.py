"""Running sequences."""

from ecs_hyperview.systems.sequences.system import SequenceSystem, install, sequence, skip

__all__ = ["SequenceSystem", "install", "sequence", "skip"]

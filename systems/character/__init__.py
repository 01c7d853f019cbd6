"""Side-view characters that walk, jump and ride."""

from ecs_hyperview.systems.character.system import CharacterSystem, install

__all__ = ["CharacterSystem", "install"]

"""Sound effects and music."""

from ecs_hyperview.systems.audio.mixer import Bus
from ecs_hyperview.systems.audio.scene_audio import MAX_VOICES, Audio, install
from ecs_hyperview.systems.audio.voice import Voice

__all__ = ["MAX_VOICES", "Audio", "Bus", "Voice", "install"]

"""Sound effects and music."""

from ecs_hyperview.systems.audio.mixer import Bus
from ecs_hyperview.systems.audio.rollback import AudioMemento, settle_audio
from ecs_hyperview.systems.audio.scene_audio import MAX_VOICES, Audio, install
from ecs_hyperview.systems.audio.voice import Voice

__all__ = ["MAX_VOICES", "Audio", "AudioMemento", "Bus", "Voice", "install", "settle_audio"]

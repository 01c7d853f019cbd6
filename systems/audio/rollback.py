"""Taking sounds back in an online game, so that each is heard once and a wrong guess is cut."""

from collections.abc import Iterable

from ecs_hyperview.systems.audio.scene_audio import Audio
from ecs_hyperview.systems.audio.voice import Voice

CUT_SECONDS = 0.03
"""Long enough not to click."""


class AudioMemento:
    """What a scene's Audio has been told, at one time. What is being heard is no part of it."""

    def __init__(self, audio: Audio) -> None:
        self._audio = audio
        self._fields = [getattr(audio, name) for name in Audio.TOLD]
        self._effects = audio._effects.copy()  # noqa: SLF001
        self._voices = [(voice, vars(voice).copy()) for voice in audio.voices()]

    def restore(self) -> None:
        for name, value in zip(Audio.TOLD, self._fields, strict=True):
            setattr(self._audio, name, value)
        self._audio._effects = self._effects.copy()  # noqa: SLF001
        for voice, fields in self._voices:
            vars(voice).update(fields, track=voice.track)


def settle_audio(audios: list[Audio], before: list[Voice], unrepeated: Iterable[object]) -> None:
    """After a rollback, makes what is heard agree with what the scenes have now been told."""
    for voice in unrepeated:
        if isinstance(voice, Voice):
            voice.cut(CUT_SECONDS)
            for audio in audios:
                audio.forget(voice)
    tracks = {voice.track for audio in audios for voice in audio.voices()}
    for voice in before:
        if voice.loop and voice.track not in tracks:
            voice.cut(CUT_SECONDS)
    for audio in audios:
        for voice in audio.voices():
            voice.resync()

"""Has a scene read again the sounds whose files have been saved."""

from pathlib import Path

from ecs_hyperview.assets.images.cache import Stamp, stamp
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.sounds.sound import read_sound
from ecs_hyperview.backends import backend
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.systems.audio import Audio

# ruff: noqa: SLF001 - a game has no use for what Audio has decoded.


class SoundFiles(dict[str, tuple[Path, Stamp]]):
    """A resource: by its name, the file of each sound that the scene has played."""

    __transient__ = True


def reload_sounds(world: World) -> list[Path]:
    """Returns the files that were read. One that is half written keeps its old sound."""
    audio, reloaded = world.resource(Audio), []
    files = world.find_resource(SoundFiles)
    files = world.add_resource(SoundFiles()) if files is None else files
    for name in filter(None, {*audio._sounds, audio.music}):
        try:
            path = files[name][0] if name in files else world.resource(Assets).find(name, "sound")
            before, files[name] = files.get(name), (path, stamp(path))
            if before in (None, files[name]):
                continue
            if name in audio._sounds:
                audio._sounds[name] = read_sound(path, backend().open_decoder)
            if name == audio.music and (voice := audio.music_voice) and voice.playing:
                audio._music = None  # Or else the same loop would just go on.
                try:
                    across = audio._music_goes_on
                    audio.play_music(
                        name, volume=voice.volume, loop=voice.loop, across_scenes=across
                    )
                finally:
                    audio._music = audio._music or voice
                voice.stop()
        except HyperViewError:
            continue
        reloaded.append(path)
    return reloaded


def silence_effects(world: World) -> None:
    """After steps that were taken all at once, whose effects would sound together."""
    for voice in world.resource(Audio)._effects:
        if not voice.loop:
            voice.stop()

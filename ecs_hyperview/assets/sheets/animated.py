"""The sheet of one file that holds its own frames: Aseprite's, or an animated GIF, PNG or WebP."""

from ecs_hyperview.assets.aseprite.reading import FIX
from ecs_hyperview.assets.images.cache import FileFrames
from ecs_hyperview.assets.parsing import reading
from ecs_hyperview.assets.sheets.clips import distinct, tagged_clips
from ecs_hyperview.assets.sheets.sheet import Sheet
from ecs_hyperview.assets.sheets.slices import Marks
from ecs_hyperview.components.picture import ImageRef, Region


def animated_sheet(name: ImageRef, file: FileFrames) -> Sheet:
    label, sprite = f"sheet {name!r}", file.sprite
    frames = [Region(name, frame=number) for number in range(len(file.seconds))]
    if sprite is None:
        return Sheet(label, frames, file.seconds)
    with reading(label, FIX):
        clips = tagged_clips(sprite.tags, len(frames))
    names = distinct([name for name, _ in sprite.slices])
    slices = {name: keys for name, (_, keys) in zip(names, sprite.slices, strict=True)}
    marks = Marks(slices=slices, size=(sprite.width, sprite.height))
    return Sheet(label, frames, file.seconds, (), clips, lambda: marks, layers=sprite.paths())

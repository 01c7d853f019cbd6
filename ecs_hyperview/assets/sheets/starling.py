"""Reads the XML atlases of Starling and Sparrow, which Kenney's packs and Adobe Animate use."""

from msgspec import Struct

from ecs_hyperview.assets.parsing import FormatError, reading, xml_elements
from ecs_hyperview.assets.schema import Count, Integer, Number, checked
from ecs_hyperview.assets.sheets.clips import MAX_SHEET_FRAMES, numbered_clips
from ecs_hyperview.assets.sheets.sheet import Sheet
from ecs_hyperview.assets.sheets.slices import Marks, blank, frame_size, window
from ecs_hyperview.assets.source import Source
from ecs_hyperview.components.picture import Region


class _SubTexture(Struct):
    x: Count
    y: Count
    width: Count
    height: Count
    framex: Integer = 0
    framey: Integer = 0
    framewidth: Integer = 0
    frameheight: Integer = 0
    pivotx: Number = 0
    pivoty: Number = 0
    rotated: bool = False
    flipx: bool = False
    flipy: bool = False


def starling_sheet(data: bytes, source: Source) -> Sheet:
    with reading(source.label, "export it again as a Starling or Sparrow atlas"):
        *elements, (root, settings) = xml_elements(data, MAX_SHEET_FRAMES + 1)
        if root != "textureatlas":
            raise FormatError(f"its root is <{root:.40}>, not <TextureAtlas>")
        records = [attributes for tag, attributes in elements if tag == "subtexture"]
        if not records:
            raise FormatError("it has no <SubTexture>")
        image = source.picture(settings.get("imagepath"), is_only=True)
        names = [record.get("name", str(number)) for number, record in enumerate(records)]
        frames, pivots = [], {}
        for number, (name, record) in enumerate(zip(names, records, strict=True)):
            what = f"frame {name!r:.80}"
            texture = checked(record, _SubTexture, what)
            if texture.flipx or texture.flipy:
                raise FormatError(f"{what} is flipped, which is no part of the format")
            frames.append(_frame(image, texture))
            if "pivotx" in record or "pivoty" in record:
                pivots[number] = texture.pivotx, texture.pivoty
    clips = numbered_clips(names)
    for clip in clips.values():
        # Animate writes the pivot of an animation on its first frame only.
        if clip.order[0] in pivots:
            pivots |= {n: pivots.get(n, pivots[clip.order[0]]) for n in clip.order}
    sizes = [frame_size(frame) for frame in frames]
    marks = Marks({n: (x / sizes[n][0], y / sizes[n][1]) for n, (x, y) in pivots.items()})
    return Sheet(source.label, source.entries(names, frames), (), names, clips, lambda: marks)


def _frame(image: str, it: _SubTexture) -> Region:
    x, y, width, height, rotated = it.x, it.y, it.width, it.height, it.rotated
    left, top, full_width, full_height = it.framex, it.framey, it.framewidth, it.frameheight
    if not width or not height:
        return blank(full_width, full_height)
    # The packer turned it clockwise, and gives the size that it has in the picture.
    packed = Region(image, x, y, width, height, turns=3 if rotated else 0)
    if min(full_width, full_height) <= 0:
        return packed
    across, down = frame_size(packed)
    # An exporter's rounding can leave the pixels a little larger than their frame.
    bounds = (left, top, max(full_width, across - left), max(full_height, down - top))
    return window(packed, (across, down), bounds)

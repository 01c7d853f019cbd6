"""An animated GIF, compressed frame by frame so that a long recording needs little memory."""

from PIL import GifImagePlugin, Image, ImageChops

STEPS_PER_FRAME = 3
FRAME_MILLISECONDS = 50
"""Three steps exactly. GIF counts in hundredths of a second, so it cannot hold one or two."""
KEEP_PREVIOUS_FRAME = 1
TRAILER = b";"


class Gif:
    """Takes RGB frames of one size; a frame of another size is scaled to the first's."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self._previous: Image.Image | None = None

    def add(self, frame: Image.Image) -> None:
        changed = (0, 0, *frame.size)
        if self._previous is None:
            header, _ = GifImagePlugin.getheader(_with_palette(frame), info={"loop": 0})
            self._chunks += header
        else:
            frame = frame.resize(self._previous.size)
            changed = ImageChops.difference(frame, self._previous).getbbox() or (0, 0, 1, 1)
        self._previous = frame
        self._chunks += GifImagePlugin.getdata(
            _with_palette(frame.crop(changed)),
            changed[:2],
            duration=FRAME_MILLISECONDS,
            disposal=KEEP_PREVIOUS_FRAME,
            include_color_table=True,
        )

    def encode(self) -> bytes:
        return b"".join((*self._chunks, TRAILER))


def _with_palette(frame: Image.Image) -> Image.Image:
    """Median cut keeps up to 256 colours exactly. An octree would band a gradient."""
    return frame.quantize(method=Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)

"""An animated GIF, compressed frame by frame so that a long recording needs little memory."""

import numpy as np
from PIL import Image

STEPS_PER_FRAME = 3
FRAME_MILLISECONDS = 50
"""Three steps exactly. GIF counts in hundredths of a second, so it cannot hold one or two."""
KEEP_PREVIOUS_FRAME = 1
TRAILER = b";"
PALETTE_SIZE = 256
SAMPLES = 4096
"""How many of a frame's pixels, and how many of its colours, a palette is chosen from."""


class Gif:
    """Takes RGB frames of one size; a frame of another size is scaled to the first's."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self._previous: Image.Image | None = None

    def add(self, frame: Image.Image) -> None:
        from PIL import GifImagePlugin, ImageChops  # On first use.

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
    """Keeps up to 256 colours exactly, and else gives each the nearest of a median cut.

    Pillow's octree would band a gradient, and its median cut of a whole frame is slow.
    """
    counted = frame.getcolors(frame.width * frame.height) or []
    palette = colors = np.array([color for _, color in counted], np.uint8)
    pixels, nearest = np.asarray(frame.convert("RGBX")), np.arange(len(colors))
    if len(colors) > PALETTE_SIZE:
        sources = pixels.reshape(-1, 4)[:, :3], colors
        sample = np.concatenate([it[:: len(it) // SAMPLES | 1] for it in sources])
        cut = Image.fromarray(sample[None]).quantize(method=Image.Quantize.MEDIANCUT)
        palette = np.array(cut.getpalette(), np.uint8).reshape(-1, 3)
        points = palette.T.astype(np.float32)
        half_squares = (points**2).sum(axis=0) / 2
        parts = np.array_split(colors, len(colors) // 256)
        nearest = np.concatenate([(half_squares - it @ points).argmin(axis=1) for it in parts])
    table = np.zeros(1 << 24, np.uint8)
    table[colors @ (1, 1 << 8, 1 << 16)] = nearest
    indexed = Image.fromarray(table.take(pixels.view("<u4")[..., 0] & 0xFFFFFF))
    indexed.putpalette(palette.tobytes())
    return indexed

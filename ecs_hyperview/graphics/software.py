"""The Pillow renderer, for machines with no OpenGL. It follows the same rules, a quad at a time."""

import weakref
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageChops

from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.graphics.quads import Pixels, Quads
from ecs_hyperview.graphics.view import Frame

_UNTINTED = (255, 255, 255, 255)

_images: "weakref.WeakKeyDictionary[Pixels, Image.Image]" = weakref.WeakKeyDictionary()


def picture(frames: Sequence[Frame], size: tuple[int, int], color: Sequence[int]) -> Image.Image:
    """The frames over an RGBA colour, as a premultiplied image."""
    canvas = Image.new("RGBa", size, tuple(color))
    for frame in frames:
        _draw(canvas, frame)
    return canvas


def _draw(canvas: Image.Image, frame: Frame) -> None:
    quads = frame.quads
    low, high = quads.bounds()
    low, high = np.floor(low).clip(0, canvas.size), np.ceil(high).clip(0, canvas.size)
    upright = frame.exact & (quads.across[:, 0] > 0) & (quads.down[:, 1] > 0)
    corners = np.where(upright[:, None], quads.origin, low).astype(np.intp)
    for index, corner, size, inverse, color, copied, smooth in zip(
        quads.index.tolist(),
        map(tuple, corners.tolist()),
        map(tuple, (high - low).astype(np.intp).tolist()),
        _inverses(quads, low).tolist(),
        map(tuple, quads.color.tolist()),
        upright.tolist(),
        (quads.smooth & ~frame.exact).tolist(),
        strict=True,
    ):
        if 0 in size:
            continue
        patch = _premultiplied(quads.pictures[index])
        # Tinting costs by the pixel, so it is done on whichever side has fewer.
        tint_first = patch.width * patch.height <= size[0] * size[1]
        if tint_first:
            patch = _tinted(patch, color)
        if not copied:
            patch = _resampled(patch, size, inverse, smooth)
        if not tint_first:
            patch = _tinted(patch, color)
        if color[3]:
            canvas.paste(patch, corner, patch)
        else:
            behind = canvas.crop((*corner, corner[0] + patch.width, corner[1] + patch.height))
            canvas.paste(ImageChops.add(behind, patch), corner)


def _inverses(quads: Quads, corners: Floats) -> Floats:
    """(n, 6) affine maps from pixels, counted from `corners`, to each picture's unit square."""
    (a, d), (b, e) = quads.across.T, quads.down.T
    x, y = (corners - quads.origin).T
    maps = np.stack([e, -b, e * x - b * y, -d, a, a * y - d * x], axis=1)
    return np.asarray(maps / (a * e - b * d)[:, None])


def _resampled(
    image: Image.Image, size: tuple[int, ...], inverse: list[float], smooth: bool
) -> Image.Image:
    width, height = image.size
    affine = [value * width for value in inverse[:3]] + [value * height for value in inverse[3:]]
    # Pillow's nearest sampling turns in 16-bit fixed point, too coarse to stretch a lone texel.
    turned = affine[1] != 0 or affine[3] != 0
    bilinear = turned if width * height == 1 else smooth
    sampling = Image.Resampling.BILINEAR if bilinear else Image.Resampling.NEAREST
    return image.transform((size[0], size[1]), Image.Transform.AFFINE, affine, sampling)


def _premultiplied(source: Pixels) -> Image.Image:
    image = _images.get(source)
    if image is None:
        image = _images[source] = Image.fromarray(source.pixels).convert("RGBa")
    return image


def _tinted(image: Image.Image, color: tuple[int, ...]) -> Image.Image:
    if color == _UNTINTED:
        return image
    scaled = np.asarray(image) * np.array(color, np.uint16)
    return Image.frombytes("RGBa", image.size, ((scaled + 127) // 255).astype(np.uint8).tobytes())

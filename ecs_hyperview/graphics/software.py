"""The Pillow renderer, for machines with no OpenGL. It follows the same rules, a quad at a time."""

import weakref
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageChops

from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.graphics.compositing import composite, covered, light_of
from ecs_hyperview.graphics.pictures import Figures, Pixels, Surface
from ecs_hyperview.graphics.styles import PLAIN
from ecs_hyperview.graphics.view import Frame

_UNTINTED = (255, 255, 255, 255)

_images: "weakref.WeakKeyDictionary[Pixels, Image.Image]" = weakref.WeakKeyDictionary()


class PillowRenderer:
    """Draws one picture."""

    def __init__(self) -> None:
        self.skipped_shaders = False
        self._surfaces: dict[Surface, Image.Image] = {}
        self._lights: dict[Surface, Floats] = {}

    def picture(
        self, frames: Sequence[Frame], size: tuple[int, int], color: Sequence[int]
    ) -> Image.Image:
        """The frames over an RGBA colour, as a premultiplied image."""
        canvas = Image.new("RGBa", size, tuple(color))
        for frame in frames:
            self._draw(canvas, frame)
        return canvas

    def _draw(self, canvas: Image.Image, frame: Frame) -> None:
        quads, limit = frame.quads, canvas.size
        if any(style.light for style in quads.styles):
            limit = min(limit[0], frame.size[0]), min(limit[1], frame.size[1])
        low, high = quads.bounds()
        low, high = np.floor(low).clip(0, limit), np.ceil(high).clip(0, limit)
        upright = frame.exact & (quads.across[:, 0] > 0) & (quads.down[:, 1] > 0)
        styles, codes, extras = [*quads.styles, PLAIN], quads.style.tolist(), quads.extra
        for row, (index, corner, size, inverse, color, copied, smooth) in enumerate(
            zip(
                quads.index.tolist(),
                map(tuple, low.astype(np.intp).tolist()),
                map(tuple, (high - low).astype(np.intp).tolist()),
                quads.inverses(low).tolist(),
                map(tuple, quads.color.tolist()),
                upright.tolist(),
                (quads.smooth & ~frame.exact).tolist(),
                strict=True,
            )
        ):
            if 0 in size:
                continue
            picture, style = quads.pictures[index], styles[codes[row]]
            extra = [] if extras is None else extras[row].tolist()
            self.skipped_shaders |= style.shader is not None
            light = None if style.light is None else self._light(style.light)
            box = (*corner, corner[0] + size[0], corner[1] + size[1])
            if isinstance(picture, Figures):
                ys, xs, cover = covered(picture, extra, inverse, size)
                composite(canvas, box, (ys, xs), cover[:, None] * color, style.blend, light, color)
                continue
            image = self._image(picture)
            if copied:
                x, y = (int(value) for value in np.subtract(corner, quads.origin[row]))
                patch = _tinted(image.crop((x, y, x + size[0], y + size[1])), color)
            # Tinting costs by the pixel, so it is done on whichever side has fewer.
            elif image.width * image.height <= size[0] * size[1]:
                patch = _resampled(_tinted(image, color), size, inverse, smooth)
            else:
                patch = _tinted(_resampled(image, size, inverse, smooth), color)
            if style.blend != "normal" or style.flash or light is not None:
                source = np.asarray(patch).astype(float)
                if style.flash:
                    source[..., :3] += (source[..., 3:] * extra[:3] - source[..., :3]) * extra[3]
                composite(canvas, box, (slice(None),), source, style.blend, light, color)
            elif color[3]:
                canvas.paste(patch, corner, patch)
            else:
                canvas.paste(ImageChops.add(canvas.crop(box), patch), corner)

    def _image(self, source: Pixels | Surface) -> Image.Image:
        if isinstance(source, Surface):
            if source.plain is not None:
                self.skipped_shaders |= None in source.retouches
                pixels = np.asarray(self._image(source.plain)) / 255
                for retouch in filter(None, source.retouches):
                    pixels = retouch(pixels).clip(0, 1)
                levels = np.rint(pixels * 255).astype(np.uint8)
                return Image.frombytes("RGBa", source.plain.frame.size, levels.tobytes())
            if source not in self._surfaces:
                color = [round(255 * share) for share in source.background]
                self._surfaces[source] = self.picture([source.frame], source.frame.size, color)
            return self._surfaces[source]
        image = _images.get(source)
        if image is None:
            image = _images[source] = Image.fromarray(source.pixels).convert("RGBa")
        return image

    def _light(self, surface: Surface) -> Floats:
        if surface not in self._lights:
            self._lights[surface] = light_of(surface)
        return self._lights[surface]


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


def _tinted(image: Image.Image, color: tuple[int, ...]) -> Image.Image:
    if color == _UNTINTED:
        return image
    scaled = np.asarray(image) * np.array(color, np.uint16)
    return Image.frombytes("RGBa", image.size, ((scaled + 127) // 255).astype(np.uint8).tobytes())

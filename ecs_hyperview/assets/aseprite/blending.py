"""The blend modes, which are those of the W3C's Compositing and Blending, in the editor's rounding.

Colours are (n, 3) and alphas (n, 1), whole numbers from 0 to 255. `b` is behind and `s` in front.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.picture import Pixels

Channels: TypeAlias = NDArray[Any]

BAND_PIXELS = 2**18
"""How many pixels are blended at once, which bounds the memory of the wide temporaries."""


def times(a: Any, b: Any) -> Any:
    """a * b / 255, rounded."""
    product = a * b + 128
    return (product + (product >> 8)) >> 8


def _ratio(a: Channels, b: Channels) -> Any:
    """a / b * 255, rounded and capped. 0 / 0 is 0."""
    return np.where(a >= b, np.where(a == 0, 0, 255), (a * 255 + b // 2) // np.maximum(b, 1))


def _screen(b: Channels, s: Channels) -> Any:
    return b + s - times(b, s)


def _hard_light(b: Channels, s: Channels) -> Any:
    return np.where(s < 128, times(b, 2 * s), _screen(b, 2 * s - 255))


def _soft_light(b: Channels, s: Channels) -> Any:
    b, s = b / 255, s / 255
    bright = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    mixed = np.where(s <= 0.5, b - (1 - 2 * s) * b * (1 - b), b + (2 * s - 1) * (bright - b))
    return mixed * 255 + 0.5


def _luminosity(c: Channels) -> Any:
    return 0.3 * c[:, :1] + 0.59 * c[:, 1:2] + 0.11 * c[:, 2:]


def _saturated(c: Channels, like: Channels) -> Any:
    spread, wanted = np.ptp(c, axis=1, keepdims=True), np.ptp(like, axis=1, keepdims=True)
    return (c - c.min(axis=1, keepdims=True)) * wanted / np.where(spread > 0, spread, 1)


def _lit(c: Channels, like: Channels) -> Any:
    """`c` with the luminosity of `like`, brought back into range. From shares to 0-255."""
    c = c + (_luminosity(like) - _luminosity(c))
    middle, low, high = _luminosity(c), c.min(axis=1, keepdims=True), c.max(axis=1, keepdims=True)
    c = np.where(low < 0, middle + (c - middle) * middle / np.maximum(middle - low, 1e-12), c)
    squeezed = middle + (c - middle) * (1 - middle) / np.maximum(high - middle, 1e-12)
    return 255 * np.where(high > 1, squeezed, c)


MODES: dict[str, Callable[[Channels, Channels], Channels]] = {
    "normal": lambda b, s: s,
    "multiply": times,
    "screen": _screen,
    "overlay": lambda b, s: _hard_light(s, b),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color dodge": lambda b, s: _ratio(b, 255 - s),
    "color burn": lambda b, s: 255 - _ratio(255 - b, s),
    "hard light": _hard_light,
    "soft light": _soft_light,
    "difference": lambda b, s: np.abs(b - s),
    "exclusion": lambda b, s: b + s - 2 * times(b, s),
    "hue": lambda b, s: _lit(_saturated(s / 255, b / 255), b / 255),
    "saturation": lambda b, s: _lit(_saturated(b / 255, s / 255), b / 255),
    "color": lambda b, s: _lit(s / 255, b / 255),
    "luminosity": lambda b, s: _lit(b / 255, s / 255),
    "addition": lambda b, s: np.minimum(b + s, 255),
    "subtract": lambda b, s: np.maximum(b - s, 0),
    "divide": _ratio,
}
"""In the order of their numbers in a file."""
NEED_COLOR = ("hue", "saturation", "color", "luminosity")
"""A grey sprite draws these as "normal"."""


def blend(canvas: Pixels, source: Pixels, mode: str, opacity: int) -> None:
    """Draws `source` onto `canvas`, which has the same shape."""
    rows = max(1, BAND_PIXELS // canvas.shape[1])
    for top in range(0, len(canvas), rows):
        under, over = canvas[top : top + rows], source[top : top + rows]
        mixes = over[..., 3] > 0
        if mode == "normal" and opacity == 255:
            covers = mixes & ((over[..., 3] == 255) | (under[..., 3] == 0))
            np.copyto(under.view(np.uint32)[..., 0], over.view(np.uint32)[..., 0], where=covers)
            mixes ^= covers
        if mixes.any():
            b, s = under[mixes].astype(np.int32), over[mixes].astype(np.int32)
            under[mixes] = _mixed(b, s, mode, opacity)


def _mixed(back: Channels, front: Channels, mode: str, opacity: int) -> Channels:
    b, b_alpha, s, s_alpha = back[:, :3], back[:, 3:], front[:, :3], times(front[:, 3:], opacity)
    alpha = b_alpha + s_alpha - times(b_alpha, s_alpha)

    def covered(color: Channels) -> Any:
        return b + np.sign(color - b) * (np.abs(color - b) * s_alpha // np.maximum(alpha, 1))

    color = covered(s)
    if mode != "normal":
        # The mode counts as far as there is something behind, and again as far as both are solid.
        blended = covered(MODES[mode](b, s).astype(np.int32))
        for share in (b_alpha, times(b_alpha, s_alpha)):
            color += times(blended - color, share)
    return np.hstack([color, alpha])

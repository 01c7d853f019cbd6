"""The built-in effects in numpy, for the Pillow renderer. `glsl.py` has the same formulas."""

import math

import numpy as np
from PIL import Image, ImageFilter

from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.screen_effects import Bloom, ColorGrade, Pixelate, Vignette
from ecs_hyperview.geometry.arrays import Floats

BuiltIn = Bloom | ColorGrade | Pixelate | Vignette

LUMA = (0.2126, 0.7152, 0.0722)


def retouched(effect: BuiltIn, scale: float, pixels: Floats) -> Floats:
    """Premultiplied pixels (height, width, 4), from 0 to 1, after an effect."""
    height, width, _ = pixels.shape
    color, alpha = pixels[..., :3], pixels[..., 3:]
    match effect:
        case Bloom():
            excess = color.max(axis=2, keepdims=True) - effect.threshold
            bright = color * (excess / max(1 - effect.threshold, 1e-3)).clip(0, 1)
            blur = ImageFilter.GaussianBlur(min(effect.radius * scale, 1e4) / math.sqrt(8))
            glow = Image.fromarray(np.rint(bright * 255).astype(np.uint8)).filter(blur)
            color = color + effect.strength * np.asarray(glow) / 255
        case Vignette():
            across, down = ((np.arange(side) + 0.5) / side - 0.5 for side in (width, height))
            start, shade = min(effect.start, 0.999), np.divide(rgba(effect.color), 255)
            out = ((np.hypot(across, down[:, None]) * math.sqrt(2) - start) / (1 - start)).clip(
                0, 1
            )
            share = (effect.strength * shade[3] * out * out * (3 - 2 * out))[..., None]
            return np.asarray(pixels + (np.append(shade[:3], 1) - pixels) * share)
        case ColorGrade():
            color = (color * effect.brightness - alpha / 2) * effect.contrast + alpha / 2
            gray = (color @ LUMA)[..., None]
            color = (gray + (color - gray) * effect.saturation).clip(0, alpha)
            color *= np.divide(rgba(effect.tint)[:3], 255)
        case Pixelate():
            block = max(effect.size * scale, 1)
            rows, columns = (
                np.minimum(((np.arange(side) + 0.5) // block + 0.5) * block, side - 1).astype(int)
                for side in (height, width)
            )
            return np.asarray(pixels[rows[:, None], columns])
    return np.concatenate([color, alpha], axis=2)

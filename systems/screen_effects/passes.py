"""Draws the scene into a surface, and that through each of the camera's effects in turn."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.screen_effects import (
    Bloom,
    ColorGrade,
    Pixelate,
    ScreenEffect,
    ShaderEffect,
    Vignette,
    check_effects,
)
from ecs_hyperview.components.view import View
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.pictures import Surface
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.styles import ShaderSource, Style, Uniform
from ecs_hyperview.graphics.view import Frame, Viewpoint, project
from ecs_hyperview.systems import materials
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.materials import Shaders
from ecs_hyperview.systems.render import Stage
from ecs_hyperview.systems.screen_effects import glsl
from ecs_hyperview.systems.screen_effects.software import BuiltIn, retouched


@declare(Bloom, ColorGrade, Pixelate, ShaderEffect, Vignette)
def install(world: World) -> None:
    """The camera's effects are drawn."""
    world.use(materials.install)
    world.resource(Stage).add_filter(_with_effects, order=400)


def _with_effects(world: World, view: Viewpoint, quads: Quads) -> Quads:
    """The scene's quads become one, under the HUD."""
    effects = world.resource(Camera).effects
    if not effects or (view.inset is not None and not world.get(view.inset, View).effects):
        return quads
    check_effects(effects)
    frame = project(quads.take(np.flatnonzero(~quads.hud)), view)
    surface = plain = Surface(frame, view.pixels, view.clear_color)
    for effect in effects:
        surface = _applied(world, view, effect, surface)
    width, height = (side / view.scale for side in view.pixels)
    retouches = tuple(
        partial(retouched, it, view.scale) if isinstance(it, BuiltIn) else None for it in effects
    )
    picture = replace(surface, plain=plain, retouches=retouches)
    whole = Quads.build([picture], 0, (0, 0), (width, 0), (0, height), z=-math.inf, hud=True)
    return Quads.join([whole, quads.take(np.flatnonzero(quads.hud))])


def _applied(world: World, view: Viewpoint, effect: ScreenEffect, source: Surface) -> Surface:
    match effect:
        case Bloom():
            glow = _glow(source, effect.threshold, min(effect.radius * view.scale, 1e4))
            return _drawn(source, glsl.GLOW, glow=glow, strength=effect.strength)
        case Vignette(strength=strength, start=start, color=color):
            return _drawn(
                source, glsl.VIGNETTE, strength=strength, start=start, shade=_shares(color)
            )
        case ColorGrade():
            levels = {n: getattr(effect, n) for n in ("brightness", "contrast", "saturation")}
            return _drawn(source, glsl.GRADE, tint=_shares(effect.tint), **levels)
        case Pixelate():
            return _drawn(source, glsl.PIXELATE, side=max(effect.size * view.scale, 1))
    own = effect if isinstance(effect, ShaderEffect) else ShaderEffect(effect)
    shaders = world.resource(Shaders)
    shader = shaders.get(own.shader)
    style = Style(shader=shader, uniforms=shaders.uniforms(shader, own.uniforms, view))
    return _through(source, style, source.texels)


def _glow(source: Surface, threshold: float, radius: float) -> Surface:
    """What is bright, blurred by `radius` texels of the source."""
    width, height = source.texels
    bright = Style(shader=glsl.BRIGHT, uniforms=(("threshold", (threshold,)),))
    glow = _through(source, bright, source.texels)
    # Halved until the blur's samples are about a texel apart.
    while radius * glow.texels[0] / width > glsl.BLUR_TAPS and min(glow.texels) > 1:
        glow = _through(glow, Style(), ((glow.texels[0] + 1) // 2, (glow.texels[1] + 1) // 2))
    stride = radius / glsl.BLUR_TAPS
    glow = _drawn(glow, glsl.BLUR, stride=(stride / width, 0))
    return _drawn(glow, glsl.BLUR, stride=(0, stride / height))


def _drawn(source: Surface, shader: ShaderSource, **values: float | Uniform) -> Surface:
    uniforms = tuple(
        (name, value if isinstance(value, tuple | Surface) else (float(value),))  # type: ignore[arg-type]
        for name, value in values.items()
    )
    return _through(source, Style(shader=shader, uniforms=uniforms), source.texels)


def _through(source: Surface, style: Style, size: tuple[int, int]) -> Surface:
    quads = Quads.build([source], 0, (0, 0), (size[0], 0), (0, size[1])).styled(style)
    return Surface(Frame(quads, size), size)


def _shares(color: tuple[int, ...] | str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in rgba(color))

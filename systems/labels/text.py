"""The quads of Text components."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.grid_font import GridFont
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.records import check_record
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.text import FontRef, Text
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.fonts import Font
from ecs_hyperview.graphics.lettering import Ink, TextLayout, lay_out, paint
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.render import Stage, quantize_scale


def measure(world: World, text: Text) -> tuple[float, float]:
    """The width and height of a Text's lines, in pixels. Raises if its font cannot be read."""
    layout = layout_of(world, text)
    return layout.width, layout.height


def measure_text(world: World, text: Text | str, **style: Any) -> tuple[float, float]:
    """The width and height of a Text's lines in pixels, before its stroke and its Gob's scale.

    `style` is any of Text's fields, and overrides those of a Text that is given.
    """
    text = replace(text, **style) if isinstance(text, Text) else Text(text, **style)
    check_record(text)
    return measure(world, text)


def drawn_layout(world: World, text: Text) -> TextLayout:
    """The layout for the frame that is being drawn, kept until the text or a font changes."""
    version = world.resource(Assets).version
    key: tuple[Any, ...] = (text.text, _named(text), text.size, text.wrap, version)
    return world.resource(Stage).cache.get(key, layout_of, world, text)


def layout_of(world: World, text: Text) -> TextLayout:
    fonts = [_font(world.resource(Assets), font) for font in _named(text)]
    return lay_out(text.text, fonts, float(text.size), text.wrap)


def _named(text: Text) -> tuple[FontRef, ...]:
    if isinstance(text.font, list | tuple):
        return tuple(text.font)
    return () if text.font is None else (text.font,)


def _font(assets: Assets, font: FontRef) -> Font:
    if (bitmap := assets.bitmap_font(font)) or isinstance(font, GridFont):
        return bitmap
    return assets.find(font, "font").resolve()


def text_quads(world: World, view: Viewpoint) -> Iterator[Quads]:
    """A source of the stage."""
    table, bindings = world.table(Gob, Text), world.resource(Bindings)
    cache, replaced = world.resource(Stage).cache, set(world.resource(Stage).replaced)
    entities, texts, layouts = [], [], []
    for entity, text in zip(table.entities, table.columns[1], strict=True):
        if entity in replaced:
            continue
        entities.append(entity)
        if function := bindings.find(entity, Text):
            text = replace(text, text=str(function()))
        check(entity, text)
        texts.append(text)
        layouts.append(drawn_layout(world, text))
    reach = [
        layout.width + layout.height + text.size + text.stroke + sum(map(abs, text.offset))
        for text, layout in zip(texts, layouts, strict=True)
    ]
    poses = world.resource(Stage).gobs.poses(view, entities, reach)
    if poses is None:
        return

    shown, bitmaps, rects = [], [], []
    for at in np.flatnonzero(poses.opacity).tolist():
        text, layout = texts[poses.rows[at]], layouts[poses.rows[at]]
        smooth = bool(poses.smooth[at])
        magnify = float(poses.scale[at]) * (1 if poses.hud[at] else view.zoom)
        density = view.scale * quantize_scale(magnify) if smooth else 1.0
        ink = Ink(
            rgba(text.color), text.align, text.stroke, rgba(text.stroke_color), smooth, density
        )
        if done := cache.get((layout, ink), paint, layout, ink):
            shown.append(at)
            bitmaps.append(done.bitmap)
            block = (layout.width, layout.height, *text.offset)
            rects.append((*block, done.left, done.top, done.width, done.height))
    if not shown:
        return

    block, offset, corner, size = np.array(rects).reshape(-1, 4, 2).transpose(1, 0, 2)
    scale, anchor = poses.scale[shown, None], poses.anchor[shown]
    box = np.stack([poses.width[shown], poses.height[shown]], axis=1)
    on_picture = box.all(axis=1, keepdims=True)
    start = np.where(on_picture, (0.5 - anchor) * box - block * scale / 2, -anchor * block * scale)
    start += (offset + corner) * scale
    cos, sin = np.cos(poses.angle[shown]), np.sin(poses.angle[shown])
    right, below = np.stack([cos, sin], axis=1), np.stack([-sin, cos], axis=1)
    place = np.stack([poses.x[shown], poses.y[shown]], axis=1)
    yield Quads.build(
        bitmaps,
        np.arange(len(shown)),
        place + start[:, :1] * right + start[:, 1:] * below,
        right * size[:, :1] * scale,
        below * size[:, 1:] * scale,
        z=poses.z[shown],
        entity=poses.entity[shown],
        tint=poses.tint[shown],
        opacity=poses.opacity[shown],
        smooth=poses.smooth[shown],
        hud=poses.hud[shown],
    )

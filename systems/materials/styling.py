"""Gives the quads of each entity the style of its Material."""

from dataclasses import replace

import numpy as np

from ecs_hyperview.components.material import Material
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.pictures import Figures, Surface
from ecs_hyperview.graphics.quads import Quads, premultiply
from ecs_hyperview.graphics.text.flattening import flattened
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems import render
from ecs_hyperview.systems.materials.rims import rims_of
from ecs_hyperview.systems.materials.shaders import Shaders, lone
from ecs_hyperview.systems.render import BLEND_STYLES, Mirror, Stage, blend_code, rows_among

FLASH, RIM, CODE, SHADED, FLASH_COLOR = range(5)
RIM_COLOR = FLASH_COLOR + 4
COLUMNS = RIM_COLOR + 4

_STYLES = (*BLEND_STYLES, *(replace(style, flash=True) for style in BLEND_STYLES))


@declare(Material)
def install(world: World) -> None:
    """Materials change how their entities are drawn."""
    world.use(render.install)
    shaders = world.add_resource(Shaders(world))
    styling = _Styling(world)
    world.resource(Stage).add_margin(styling.widest_rim)
    world.resource(Stage).add_filter(styling, order=10)
    world.on_add(Material, lambda _, it: it.shader is None or shaders.get(it.shader))


class _Styling:
    """A filter of the stage."""

    def __init__(self, world: World) -> None:
        self._mirror = Mirror(world, world.table(Material), COLUMNS, ("flash",))

    def widest_rim(self) -> float:
        """Reads the Materials. The stage asks for this before it runs any filter."""
        self._mirror.update(self._convert)
        return float(self._mirror.data[:, RIM].max()) if len(self._mirror.entities) else 0.0

    def __call__(self, world: World, view: Viewpoint, quads: Quads) -> Quads:
        if not len(self._mirror.entities):
            return quads
        owners, rows = rows_among(self._mirror.entities, quads.entity)
        unset = quads.style[rows] < 0
        owners, rows = owners[unset], rows[unset]
        if not len(rows):
            return quads
        looks, first = self._mirror.data[owners], len(quads.styles)
        quads = flattened(quads, rows[(looks[:, SHADED] > 0) | (looks[:, RIM] > 0)], view)
        codes, flashing = first + looks[:, CODE].astype(np.int64), looks[:, FLASH] > 0
        styled = quads.copy()
        styled.style[rows] = codes + len(BLEND_STYLES) * flashing
        styled.styles = [*quads.styles, *_STYLES]
        if flashing.any():
            lit, color = looks[flashing], slice(FLASH_COLOR, FLASH_COLOR + 3)
            extra = np.zeros((len(quads), 8)) if (own := quads.extra) is None else own
            extra[rows[flashing], :3] = lit[:, color] / 255
            extra[rows[flashing], 3] = lit[:, FLASH] * lit[:, FLASH_COLOR + 3] / 255
            styled.extra = extra
        if (shaded := looks[:, SHADED] > 0).any():
            self._shade(world, view, styled, rows[shaded], owners[shaded])
        if len(rimmed := np.flatnonzero(looks[:, RIM])):
            rims, kept = rims_of(quads.take(rows[rimmed]), looks[rimmed, RIM])
            rims.color = premultiply(looks[rimmed[kept], RIM_COLOR:], rims.color[:, 3] / 255)
            rims.style, rims.styles = codes[rimmed[kept]] - first, BLEND_STYLES
            return Quads.join([rims, styled])
        return styled

    def _convert(self, rows: Ints) -> None:
        materials = [self._mirror.table.columns[0][row] for row in rows]
        self._mirror.data[rows, RIM:] = [
            (
                it.rim,
                blend_code(it.blend, it.lit),
                it.shader is not None,
                *rgba(it.flash_color),
                *rgba(it.rim_color),
            )
            for it in materials
        ]

    def _shade(self, world: World, view: Viewpoint, quads: Quads, rows: Ints, owners: Ints) -> None:
        """Gives these rows their shaders, and their pictures textures of their own."""
        shaders, styles, pictures = world.resource(Shaders), [*quads.styles], [*quads.pictures]
        _, firsts, which = np.unique(owners, return_index=True, return_inverse=True)
        for owner, code in zip(owners[firsts].tolist(), quads.style[rows[firsts]], strict=True):
            material = self._mirror.table.columns[0][owner]
            shader = shaders.get(material.shader)
            uniforms = shaders.uniforms(shader, material.uniforms, view)
            styles.append(replace(styles[code], shader=shader, uniforms=uniforms))
        quads.style[rows], quads.styles = len(quads.styles) + which, styles
        used, which = np.unique(quads.index[rows], return_inverse=True)
        for picture in (quads.pictures[index] for index in used.tolist()):
            pictures.append(picture if isinstance(picture, Surface | Figures) else lone(picture))
        quads.index[rows], quads.pictures = len(quads.pictures) + which, pictures

"""Reads shader files, and again when they change."""

import re
import weakref
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import IMAGE
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError, warn
from ecs_hyperview.graphics.pictures import LoneBitmap, Pixels
from ecs_hyperview.graphics.styles import ShaderSource, Uniform
from ecs_hyperview.graphics.view import Viewpoint

MAX_BYTES = 1_000_000

_lone = weakref.WeakKeyDictionary[Pixels, LoneBitmap]()


def lone(picture: Pixels) -> LoneBitmap:
    """The same pixels, as a shader is given them."""
    if picture not in _lone:
        _lone[picture] = LoneBitmap(picture.pixels)
    return _lone[picture]


class Shaders:
    """A world resource. It holds no game state."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._paths: dict[str | PathLike[str], Path] = {}
        self._sources: dict[Path, ShaderSource] = {}
        self._checked: set[tuple[ShaderSource, str]] = set()

    def get(self, name: str | PathLike[str]) -> ShaderSource:
        """Raises if the file is missing, or is not text."""
        if name not in self._paths:
            self._paths[name] = self._world.resource(Assets).find(name, "shader").resolve()
        if (path := self._paths[name]) not in self._sources:
            self._sources[path] = ShaderSource(str(path), _read(path))
        return self._sources[path]

    def uniforms(
        self, shader: ShaderSource, given: Mapping[str, Any] | None, view: Viewpoint
    ) -> tuple[tuple[str, Uniform], ...]:
        """The game time, and then checked values in the form that a Style holds."""
        world = self._world
        seconds = max(world.steps - 1 + view.fraction, 0) * world.step_seconds
        values: dict[str, Uniform] = {"seconds": (seconds,)}
        for name, value in (given or {}).items():
            if (shader, name) not in self._checked:
                self._checked.add((shader, name))
                if not re.search(rf"\b{re.escape(name)}\b", shader.text):
                    warn(f"shader {shader.name} has no uniform called {name!r}")
            if IMAGE.allows(value):
                values[name] = lone(world.resource(Assets).get(value))
            elif isinstance(value, int | float):
                values[name] = (float(value),)
            else:
                values[name] = tuple(np.hstack([*np.atleast_1d(value)]).astype(float).tolist())
        return tuple(values.items())

    def reload_changed(self) -> list[Path]:
        """Takes the new text of each file that has one. `--watch` calls it."""
        reloaded = []
        for path, source in self._sources.items():
            try:
                text = _read(path)
            except BadFileError:  # An editor may be in the middle of replacing it.
                continue
            if text and text != source.text:
                self._sources[path] = ShaderSource(source.name, text, source)
                reloaded.append(path)
        return reloaded


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadFileError(f"shader {path} cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES or b"\0" in data:
        raise BadFileError(f"shader {path} is not GLSL; give a text file of under a megabyte")
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")

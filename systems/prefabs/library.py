"""A loaded prefab file, and the world's list of them."""

import dataclasses
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.text import decode_text, read_bytes
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.prefab import FromPrefab
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.saves import api as saves
from ecs_hyperview.systems import basics, hierarchy
from ecs_hyperview.systems.prefabs.inheritance import PrefabError, read_definitions, suggestion
from ecs_hyperview.systems.prefabs.templates import (
    Fields,
    Template,
    build,
    make_template,
    own_copy,
    with_properties,
)
from ecs_hyperview.systems.prefabs.values import as_written, known_classes

if TYPE_CHECKING:
    from ecs_hyperview.systems.levels import MapObject

MAX_BYTES = 2**20


class Prefabs:
    """The prefabs of one file. Give it to `load_map` as `spawn`, and it makes the map's objects."""

    __transient__ = True

    def __init__(self, world: World, file: str) -> None:
        self._world, self._file = world, file
        self.path = world.resource(Assets).find(file, "prefab file")
        """Where the file was found."""
        self._data = b""
        self._templates: dict[str, Template] = {}
        self.reload()

    @property
    def names(self) -> list[str]:
        """Those that can be spawned."""
        return sorted(name for name, template in self._templates.items() if not template.lack)

    def spawn(self, name: str, x: float = 0.0, y: float = 0.0, *components: object) -> int:
        """Makes a prefab's entity, and its children. Each of `components` replaces its own."""
        if (template := self._templates.get(name)) is None:
            hint = suggestion(str(name), self._templates)
            raise BadFileError(f"{self._label} has no prefab {name!r}; {hint}")
        given = {type(part): part for part in components}
        if template.lack:
            raise BadFileError(f"{self._label}: {template.lack}")
        parts: dict[type, Any] = {
            kind: given[kind] if kind in given else build(kind, fields)
            for kind, fields in template.fields.items()
        }
        parts[Gob].x, parts[Gob].y = x, y
        try:
            return self._world.spawn(*(parts | given).values(), FromPrefab(name, file=self._file))
        except Exception as error:
            error.add_note(f"That is in [{name}] of {self._label}.")
            raise

    def __call__(self, thing: "MapObject") -> list[object] | None:
        """The components of a map's object whose class is a prefab's name, or else None."""
        folded = {name.casefold(): name for name in self.names}
        name = thing.kind if thing.kind in folded.values() else folded.get(thing.kind.casefold())
        if name is None:
            return None
        with self._naming_the_file():
            place = f"[{name}] as the map's object {thing.name or thing.id!r}"
            known = known_classes(self._world)
            fields = with_properties(self._templates[name].fields, thing.properties, place, known)
            look = {key: it for key, it in fields[Gob].items() if key not in ("x", "y")}
            parts = [build(kind, own) for kind, own in fields.items() if kind is not Gob]
        return [thing.gob(**look), *parts, FromPrefab(name, file=self._file)]

    def reload(self) -> bool:
        """Reads the file again, and gives living entities the values that have changed in it.

        Returns whether it had changed. If it now has a mistake, the old prefabs stay.
        """
        data = read_bytes(self.path, "prefab file", MAX_BYTES)
        if data == self._data:
            return False
        new: dict[str, Template] = {}
        with self._naming_the_file():
            known = known_classes(self._world)
            for name, definition in read_definitions(decode_text(data, self._label)).items():
                new[name] = make_template(definition, name, known)
                if new[name].lack and not definition.is_base:
                    raise PrefabError(new[name].lack)
        old, self._templates, self._data = self._templates, new, data
        for entity, origin in self._world.query(FromPrefab) if old else ():
            before, after = _template_at(old, origin), _template_at(new, origin)
            if origin.file == self._file and before and after and not after.lack:
                self._update(entity, before.fields, after.fields)
        return True

    def write_back(self, entity: int, kind: type, field: str) -> None:
        """Writes a field's value to the entity's prefab in the file, whose comments are kept."""
        from ecs_hyperview.systems.prefabs.writing import write_field

        origin = self._world.get(entity, FromPrefab)
        value = getattr(self._world.get(entity, kind), field)
        names = {it: name for name, it in known_classes(self._world).items()}
        keys = [origin.name, *(key for name in origin.child for key in ("children", name))]
        self.reload()
        with self._naming_the_file():
            written = as_written(value)
        write_field(self.path, keys, names.get(kind, kind.__name__), field, written)
        self.reload()

    def _spawn_children(self, entity: int, origin: FromPrefab) -> None:
        template = _template_at(self._templates, origin)
        for name, child in template.children.items() if template else ():
            self._world.use(hierarchy.install)
            fields = child.fields | {Parent: child.fields[Parent] | {"entity": entity}}
            own = FromPrefab(origin.name, file=origin.file, child=(*origin.child, name))
            self._world.spawn(*(build(kind, it) for kind, it in fields.items()), own)

    def _update(self, entity: int, before: Fields, after: Fields) -> None:
        world = self._world
        for kind in before:
            if kind not in after:
                world.remove(entity, kind)
        for kind, fields in after.items():
            if kind not in before:
                world.add(entity, build(kind, fields))
            elif fields != before[kind] and (part := world.find(entity, kind)) is not None:
                fresh = build(kind, fields | ({"entity": part.entity} if kind is Parent else {}))
                changes = {
                    name: getattr(fresh, name)
                    for name in before[kind] | fields
                    if before[kind].get(name) != fields.get(name)
                }
                if part.__dataclass_params__.frozen:
                    world.add(entity, dataclasses.replace(part, **changes))
                else:
                    for name, value in changes.items():
                        setattr(part, name, own_copy(value))

    @property
    def _label(self) -> str:
        return f"prefab file {str(self.path)!r}"

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except PrefabError as error:
            raise BadFileError(f"{self._label}: {error}") from None


class PrefabFiles(dict[str, Prefabs]):
    """The files that a world has loaded, by name. A resource."""

    __transient__ = True


@declare(FromPrefab)
def install(world: World) -> None:
    """Prefabs can be loaded, and bring their children."""
    world.use(basics.install)
    world.use(saves.install)
    files = world.find_resource(PrefabFiles) or world.add_resource(PrefabFiles())

    @world.on_add(FromPrefab)
    def add_children(entity: int, origin: FromPrefab) -> None:
        if origin.file in files:
            files[origin.file]._spawn_children(entity, origin)  # noqa: SLF001


def load_prefabs(world: World, file: str | os.PathLike[str]) -> Prefabs:
    """Reads a TOML file of prefabs from the assets."""
    world.use(install)
    files, name = world.resource(PrefabFiles), Path(file).as_posix()
    if name not in files:
        files[name] = Prefabs(world, name)
    return files[name]


def prefabs_of(world: World) -> dict[str, Prefabs]:
    """The files that the world has loaded, by the names that `FromPrefab.file` holds."""
    return dict(world.find_resource(PrefabFiles) or {})


def reload_prefabs(world: World) -> list[Path]:
    """Reloads each of those files, and returns the ones that had changed."""
    return [prefabs.path for prefabs in prefabs_of(world).values() if prefabs.reload()]


def _template_at(templates: dict[str, Template], origin: FromPrefab) -> Template | None:
    template = templates.get(origin.name)
    for name in origin.child:
        template = template and template.children.get(name)
    return template

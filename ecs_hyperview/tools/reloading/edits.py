"""The difference between two builds, as something that can be done to the living scenes."""

from dataclasses import MISSING, dataclass
from types import CellType
from typing import Any

import numpy as np
from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.entities import patch_entities
from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.world import World, present_resources
from ecs_hyperview.saves.layout import UNSET, default_of
from ecs_hyperview.saves.names import Names
from ecs_hyperview.systems.input import Input
from ecs_hyperview.systems.labels import Bindings
from ecs_hyperview.systems.levels import loaded_levels
from ecs_hyperview.systems.prefabs import load_prefabs, prefabs_of
from ecs_hyperview.tools.reloading import builds, levels
from ecs_hyperview.tools.reloading.builds import SceneBuild
from ecs_hyperview.tools.reloading.classes import Classes
from ecs_hyperview.tools.reloading.functions import Functions, Variable
from ecs_hyperview.tools.reloading.trials import Origin
from ecs_hyperview.tools.reloading.values import Carrier, Describer, content_of, name_of
from ecs_hyperview.tools.reloading.wiring import merge_wires, wires_of


@dataclass(slots=True)
class Rebuilt:
    """A living scene, and what its function gave before the edit and gives now."""

    scene: World
    origin: Origin
    trial: World
    before: SceneBuild
    after: SceneBuild


class Edit:
    """What one trial has changed. It is applied again whenever the game goes back to before it."""

    def __init__(
        self, functions: Functions, pairs: list[tuple[World, World]], arguments: dict[int, Any]
    ) -> None:
        """Each pair has a living scene and its trial."""
        self.ids: dict[int, int] = {}
        self.scenes: list[Rebuilt] = []
        self.counterparts = arguments.copy()
        self._functions = functions
        self._new_cells: dict[int, CellType] = {}
        for scene, trial in pairs:
            before = scene.resource(Origin).build
            assert before is not None
            self.ids |= builds.match_entities(before, trial)
            new = [entity for entity in trial.table().entities if entity not in self.ids]
            first = max(scene.next_entity, max(before.entities, default=0) + 1)
            self.ids |= {entity: first + place for place, entity in enumerate(new)}
        for scene, trial in pairs:
            origin = scene.resource(Origin)
            assert origin.build is not None
            after = SceneBuild(trial, Describer(functions, [trial], self.ids))
            self.scenes.append(Rebuilt(scene, origin, trial, origin.build, after))

    def update_classes(self, classes: Classes) -> None:
        """For those that are defined inside the function that builds a scene."""
        pairs = [
            (kind, it.origin.classes.setdefault(name, kind))
            for it in self.scenes
            for name, kind in it.after.classes.items()
            if "<locals>" in name and not prefix_of(kind)
        ]
        self.counterparts |= {id(new): old for new, old in pairs}
        carry = self.carrier() if pairs else None
        for new, old in pairs:
            if carry and old is not new:
                self.counterparts[id(new)] = classes.update(old, new, carry)

    def carrier(self) -> Carrier:
        known = self.counterparts.copy()
        for it in self.scenes:
            known |= self._counterparts_in(it)
        worlds = [it.scene for it in self.scenes]
        return Carrier(self._functions, self.ids, known, self._cell_for, worlds)

    def apply(self) -> Carrier:
        carry = self.carrier()
        for it in self.scenes:
            self._merge_holders(it, carry)
            self._merge_entities(it, carry)
            for name, cell in it.after.cells.items():
                living, before = self._cell_for(name, cell, carry), it.before.variables
                if name in before and (now := content_of(living)) is not UNSET:
                    change = before[name], it.after.variables[name], content_of(cell)
                    living.cell_contents = carry.merged(now, *change)
            merge_wires(it.scene, it.before.wires, it.after.wires, wires_of(it.trial), carry)
            self._merge_names(it, carry)
            it.origin.build = it.after
        return carry

    def _counterparts_in(self, it: Rebuilt) -> dict[int, Any]:
        scene, trial = it.scene, it.trial
        for plugin in list(trial._plugins):  # noqa: SLF001
            if prefix_of(plugin):
                scene.use(plugin)
        pairs: list[tuple[Any, Any]] = [(trial, scene)]
        for resource in present_resources(trial):
            kind = self.counterparts.get(id(type(resource)), type(resource))
            pairs.append((resource, scene.find_resource(kind)))
        keys = scene.resource(Input)
        pairs += [(one, keys.player(one.number)) for one in trial.resource(Input).players]
        pairs += [(one, load_prefabs(scene, name)) for name, one in prefabs_of(trial).items()]
        if it.after.levels:
            handles = {one._state.key: one for one in loaded_levels(scene)}  # noqa: SLF001
            states = {one._state for one in loaded_levels(trial)}  # noqa: SLF001
            pairs += [(one, handles.get(state.key)) for state in states for one in state.handles]
        theirs = builds.holders_of(scene)
        pairs += [(one, theirs.get(name)) for name, one in builds.holders_of(trial).items()]
        for entity in trial.table().entities:
            if scene.alive(living := self.ids[entity]) and living in it.before.entities:
                parts = {kind.__qualname__: p for kind, p in scene.components(living).items()}
                own = trial.components(entity).items()
                pairs += [(part, parts.get(kind.__qualname__)) for kind, part in own]
        return {id(new): old for new, old in pairs if old is not None}

    def _cell_for(self, name: Variable, cell: CellType, carry: Carrier) -> CellType:
        origins = [it.origin for it in self.scenes if it.after.cells.get(name) is cell]
        if found := [origin.cells[name] for origin in origins if name in origin.cells]:
            return found[0]
        if id(cell) not in self._new_cells:
            made = self._new_cells[id(cell)] = CellType()
            for origin in origins:
                origin.cells[name] = made
            if (value := content_of(cell)) is not UNSET:
                made.cell_contents = carry(value)
        return self._new_cells[id(cell)]

    def _merge_holders(self, it: Rebuilt, carry: Carrier) -> None:
        living = builds.holders_of(it.scene)
        stack: Any = it.scene.stack  # type: ignore[attr-defined]
        for name, value in builds.holders_of(it.trial).items():
            if name in it.before.holders and name in living:
                change = it.before.holders[name], it.after.holders[name], value
                new = carry.merged(living[name], *change)
            elif name not in it.before.holders and name not in living:
                new = carry(value)
            else:
                continue
            if name.startswith("resource") and new is not living.get(name):
                is_shared = type(value) in it.trial.stack.resource_types  # type: ignore[attr-defined]
                (stack if is_shared else it.scene).add_resource(new)
        carry.merged(vars(it.scene), it.before.attributes, it.after.attributes, vars(it.trial))
        assets = it.scene.resource(Assets)
        for name, pixels in it.after.pictures.items():
            if not np.array_equal(pixels, it.before.pictures.get(name, ())):
                assets.add(name, Image.fromarray(pixels))

    def _merge_entities(self, it: Rebuilt, carry: Carrier) -> None:
        scene, before, after = it.scene, it.before.entities, it.after.entities
        marks = it.before.levels, it.after.levels
        edited = {key for key in marks[0] | marks[1] if marks[0].get(key) != marks[1].get(key)}
        anew = set(levels.scenery(it.trial, edited)) if edited else set()
        changes: dict[int, Any] = dict.fromkeys(levels.scenery(scene, edited) if edited else ())
        changes |= dict.fromkeys(before.keys() - after.keys())
        changes = {entity: None for entity in changes if scene.alive(entity)}
        for entity in it.trial.table().entities:
            living, parts = self.ids[entity], it.trial.components(entity)
            if entity in anew or (living not in before and living >= scene.next_entity):
                made = [
                    carry.copy(part) if entity in anew else carry(part) for part in parts.values()
                ]
                changes[living] = {type(part): part for part in made}
            elif scene.alive(living) and before.get(living, after[living]) != after[living]:
                _merge_parts(scene, living, before[living], after[living], parts, carry)
        if changes:
            # Hooks have run in the trial, and what they made is among these.
            for entity in changes:
                patch_entities(scene, {entity: None}, {}, scene.next_entity)
            patch_entities(scene, changes, {}, max(scene.next_entity, max(changes) + 1))
        if edited:
            levels.replace_levels(scene, it.trial, edited, self.ids)

    def _merge_names(self, it: Rebuilt, carry: Carrier) -> None:
        for entity, kind, function in builds.labels_of(it.trial):
            key = self.ids[entity], kind
            is_edited = it.before.labels.get(key) != it.after.labels[key]
            if is_edited and it.scene.alive(key[0]) and it.scene.has(*key):
                it.scene.resource(Bindings).bind(*key, carry(function))
        names, living = it.scene.resource(Names), builds.names_of(it.scene)
        for name, thing in builds.names_of(it.trial).items():
            if name not in living:
                names.register(**{name: carry(thing)})


class NewDefaults:
    """Gives the entities that were spawned in play each edited default that they still have."""

    def __init__(self, functions: Functions, classes: Classes, scenes: list[World]) -> None:
        self._scenes, self._functions = scenes, functions
        describe = Describer(functions, ())
        self._changes: list[tuple[type[Any], Any, Any]] = [
            (kind, field, describe(was))
            for (kind, _), (was, field) in classes.defaults.items()
            if describe(was) != describe(now := default_of(field)) and now is not MISSING
        ]

    def apply(self) -> None:
        describe = Describer(self._functions, ())
        for scene in self._scenes:
            build = scene.resource(Origin).build
            for kind, field, was in self._changes:
                for entity, part in scene.query(kind):
                    is_built = build and name_of(kind) in build.entities.get(entity, ())
                    if not is_built and describe(getattr(part, field.name, UNSET)) == was:
                        object.__setattr__(part, field.name, default_of(field))


def _merge_parts(
    scene: World,
    entity: int,
    before: dict[str, Any],
    after: dict[str, Any],
    fresh: Any,
    carry: Carrier,
) -> None:
    living = {name_of(kind): part for kind, part in scene.components(entity).items()}
    for name in (before.keys() - after.keys()) & living.keys():
        scene.remove(entity, type(living[name]))
    for kind, part in fresh.items():
        if (name := name_of(kind)) not in before and name not in living:
            scene.add(entity, carry(part))
        elif name in before and name in living:
            new = carry.merged(living[name], before[name], after[name], part)
            if new is not living[name]:
                scene.add(entity, new)

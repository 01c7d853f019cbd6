"""One reload, from the files to the living scenes."""

import copy
import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CellType, FrameType, FunctionType
from typing import Any

from ecs_hyperview.app.layers import Layers
from ecs_hyperview.core.collector import without_collections
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.kernel.state.scanning import Scanner
from ecs_hyperview.saves.forms import form_of
from ecs_hyperview.systems.prefabs import reload_prefabs
from ecs_hyperview.systems.rooms import Rooms
from ecs_hyperview.tools.reloading.builds import SceneBuild
from ecs_hyperview.tools.reloading.classes import Classes
from ecs_hyperview.tools.reloading.edits import Edit, NewDefaults
from ecs_hyperview.tools.reloading.functions import Functions, Variable, cells_of
from ecs_hyperview.tools.reloading.modules import Modules
from ecs_hyperview.tools.reloading.moments import Moment, undone
from ecs_hyperview.tools.reloading.reshaping import follow_new_fields
from ecs_hyperview.tools.reloading.trials import (
    Origin,
    Trial,
    first_id,
    likely_calls,
    note_origin,
)
from ecs_hyperview.tools.reloading.values import Describer


class Reloader:
    """Knows how the game's scenes were built, and what that gave."""

    def __init__(self, start: Callable[[], object], is_script: bool) -> None:
        """`start` makes the first scene and runs it."""
        self.functions = Functions()
        self.classes = Classes(self.functions)
        self.modules = Modules(self.functions, self.classes)
        self.notes: list[str] = []
        """What the latest reload could not do."""
        self.edits: list[Callable[[], object]] = []
        """What it did to the state, which must be done again after going back in time."""
        self.has_new_fields = False
        """Whether a class gained or lost a field in it."""
        self._start, self._is_script = start, is_script
        self._first_scenes: list[World] = []
        """Those that were made before the first call of `run`, in order."""
        self._rooms: dict[str, SceneBuild] = {}
        """What each room's memory has grown from."""
        self._has_begun = self._has_reloaded = False
        self._scanner = Scanner(form_of)
        self._made_by: dict[FrameType, int] = {}

    def note_scene(self, scene: World) -> None:
        self._find_modules()
        note_origin(scene, self.functions, self._made_by)
        if not self._has_begun:
            self._first_scenes.append(scene)

    def catch_up(self, layers: Layers) -> None:
        """Call between steps. Describes the build of each scene that is new on the stack."""
        self._find_modules()
        if not self._has_begun:
            self._has_begun = True
            for scene in self._first_scenes:
                origin = scene.resource(Origin)
                origin.build, origin.calls = self._meet(scene, origin), []
        if len(self.modules.first_values) < len(self.modules.found):
            self.modules.note_first_values(Describer(self.functions, self._first_scenes))
        for layer in layers.items.copy():
            found = layer.scene.find_resource(Origin)
            if found and not found.is_known:
                self._meet(layer.scene, found)
                self._find_call(layer.scene, found, layers)
                self._renew_room(layer.scene, found, layers)
            if found and found.build and (room := _room_of(layer.scene)):
                self._rooms[room] = found.build
        self._made_by.clear()

    def moment(self, layers: Layers) -> Moment:
        origins = [it for layer in layers.items if (it := layer.scene.find_resource(Origin))]
        cells = (cell for origin in origins for cell in origin.cells.values())
        return Moment(layers, self.modules.found.values(), cells, self._scanner)

    def reload(self, layers: Layers) -> None:
        """Takes in the files as they are now. Raises whatever the game's new code does."""
        self.notes, self.edits, self.has_new_fields = [], [], False
        self.catch_up(layers)
        self._has_reloaded = True
        self.modules.compile()
        gc.unfreeze()  # The list of all objects leaves out frozen ones.
        try:
            with without_collections():
                self.classes.everything = gc.get_objects()
                self._reload(layers)
        finally:
            self.classes.everything = []

    def _reload(self, layers: Layers) -> None:
        owns, modules = self.functions.owns, self.modules
        everything = self.classes.everything
        functions = [it for it in everything if type(it) is FunctionType and owns(it.__code__)]
        stacked = [it.scene for it in layers.items if it.scene.find_resource(Origin)]
        scenes = list(dict.fromkeys([*self._first_scenes, *stacked]))

        trial = Trial({place: it.resource(Origin) for place, it in enumerate(self._first_scenes)})
        with modules.put_back() as living:
            with trial.running():
                self._begin_again(functions)
            fresh = modules.variables()
        if not trial.reached_run:
            raise HyperViewError("the game played no scene; end it with scene.run()")
        first = Edit(self.functions, list(zip(self._first_scenes, trial.scenes, strict=False)), {})
        describe = Describer(self.functions, trial.scenes, first.ids)
        after = {name: {k: describe(it) for k, it in held.items()} for name, held in fresh.items()}
        first.counterparts |= modules.counterparts(living, fresh, after)
        first.update_classes(self.classes)
        stale = [it for it in functions if not self.functions.update(it)]
        self.has_new_fields |= follow_new_fields(scenes, self.classes.reshaped)
        self._scanner = Scanner(form_of)  # It knows each class by its fields.
        merge = partial(modules.merge, modules.first_values.copy(), after, fresh)
        self._do(lambda: merge(first.carrier()))
        for scene in scenes:
            reload_prefabs(scene)
        self._do(first.apply)

        for scene in stacked:
            if edit := self._build_again(scene, layers):
                edit.update_classes(self.classes)
                self.has_new_fields |= follow_new_fields(scenes, self.classes.reshaped)
                self._do(edit.apply)
        self._do(NewDefaults(self.functions, self.classes, scenes).apply)
        self.classes.defaults.clear()
        origins = [scene.resource(Origin) for scene in reversed(scenes)]
        for function in stale:
            self.functions.update(function, partial(_cell_beside, function, origins))

    def _do(self, edit: Callable[[], object]) -> None:
        edit()
        self.edits.append(edit)

    def _begin_again(self, functions: list[FunctionType]) -> None:
        try:
            self.modules.run(functions)
        except SystemExit as leaving:
            if leaving.code:
                raise HyperViewError(f"the game ended itself with {leaving.code!r}") from None
        if not self._is_script:
            self._start()
        elif callable(build := getattr(sys.modules["__main__"], "build", None)):
            build().run()

    def _build_again(self, scene: World, layers: Layers) -> Edit | None:
        origin = scene.resource(Origin)
        if not origin.calls:
            return None
        call = origin.calls[0]
        trial = Trial({call.place: origin})
        try:
            with undone(self.moment(layers), layers):
                made = trial.repeat(call, origin.parent)
        except TypeError as error:
            if error.__traceback__ and _reaches(error.__traceback__, self.functions):
                raise
            made = None  # It takes other arguments now.
        if made is None:
            self.notes.append(f"{call.function.__name__}() could not be called again")
            return None
        return Edit(self.functions, [(scene, made)], trial.counterparts)

    def _renew_room(self, scene: World, origin: Origin, layers: Layers) -> None:
        """Gives a room that has been remembered the edits that were made while it lay empty."""
        then, now = self._rooms.get(_room_of(scene)), origin.build
        if self._has_reloaded and scene.steps and then and now:
            # Its state is from the old build, and its closures and handlers from the new.
            origin.build = before = copy.copy(then)
            before.variables, before.wires = now.variables, now.wires
            if edit := self._build_again(scene, layers):
                edit.update_classes(self.classes)
                edit.apply()

    def _meet(self, scene: World, origin: Origin) -> SceneBuild:
        origin.is_known = True
        build = SceneBuild(scene, Describer(self.functions, [scene]))
        origin.cells, origin.classes = dict(build.cells), dict(build.classes)
        return build

    def _find_call(self, scene: World, origin: Origin, layers: Layers) -> None:
        """Tries the calls that made a scene, now that the files are still as those found them."""
        calls, origin.calls = likely_calls(scene, origin), []
        for call in calls:
            trial, made = Trial({call.place: origin}), None
            with suppress(Exception), undone(self.moment(layers), layers):
                made = trial.repeat(call, origin.parent)
            if made is not None:
                ids = {it: it - first_id(call.place) + 1 for it in made.table().entities}
                origin.build = SceneBuild(made, Describer(self.functions, [made], ids))
                origin.calls = [call]
                return

    def _find_modules(self) -> None:
        if self._is_script and self.modules.folder is None:
            self.modules.folder = Path(str(sys.modules["__main__"].__file__)).parent
        self.modules.find_new()


def _room_of(scene: World) -> str:
    rooms = scene.find_resource(Rooms)
    return rooms.current or "" if rooms and rooms.scene is scene else ""


def _reaches(traceback: Any, functions: Functions) -> bool:
    while traceback and not functions.owns(traceback.tb_frame.f_code):
        traceback = traceback.tb_next
    return traceback is not None


def _cell_beside(function: FunctionType, origins: list[Origin], name: Variable) -> CellType | None:
    """The variable of that build whose other variables the function has."""
    own = list(cells_of(function))
    having = [origin for origin in origins if name in origin.cells]
    for origin in having:
        if any(origin.cells.get(key) is cell for key, cell in own):
            return origin.cells[name]
    return having[0].cells[name] if having else None

"""Going back to a state that this process has held, with the very objects that it was made of."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ecs_hyperview.assets.text import decode_json
from ecs_hyperview.core.stack import find_stack
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.saves.api import install
from ecs_hyperview.saves.differences import compare_documents
from ecs_hyperview.saves.migrations import tables_to_records
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.problems import refusing
from ecs_hyperview.saves.recorder import Capture, Recorder
from ecs_hyperview.saves.snapshots import Snapshot
from ecs_hyperview.saves.writing import encode_snapshot, encode_state


def recorder_of(world: World) -> Recorder:
    if (recorder := world.find_resource(Recorder)) is None:
        world.use(install)
        recorder = world.add_resource(Recorder(world))
    return recorder


def capture(world: World) -> Capture:
    """The state as it is now. Raises UnsaveableError for what nothing could bring back."""
    taken = recorder_of(world).capture()
    if not taken.is_whole:
        describe_state(taken)  # It raises with the place, unless that lies inside something named.
    return taken


def take_snapshot(world: World) -> Snapshot:
    snapshot, recorder = Snapshot(capture(world), encode_snapshot), recorder_of(world)
    expected = world.steps + 1, recorder.restores

    def retake() -> None:
        if snapshot.provisional and (world.steps, recorder.restores) == expected:
            snapshot.capture = capture(world)

    if world.mid_step:
        snapshot.provisional = True
        world.between_steps(retake, first=True)
    return snapshot


def when_whole(world: World, write: Callable[[], object]) -> None:
    """Calls `write` once the state is whole: now, or when the step under way has been completed."""
    world = next((it for it in find_stack(world) or () if it.mid_step), world)
    if not world.mid_step:
        write()
        return
    unwritten, expected = recorder_of(world).unwritten, world.steps + 1

    def finish() -> None:
        if world.steps == expected:
            write_pending(world)
        unwritten.clear()  # A step that has failed must not replace a good save.

    unwritten.append(write)
    world.between_steps(finish, first=True)


def write_pending(world: World) -> None:
    """Makes the saves that wait for the end of the step, as must be done before a load."""
    for scene in (world, *(find_stack(world) or ())):
        recorder = scene.find_resource(Recorder)
        while recorder and recorder.unwritten:
            recorder.unwritten.pop(0)()


def replace_state(world: World, put: Callable[[], object], rollback: bool = False) -> None:
    """Has `put` replace the state at once, which is the end of any step under way."""
    write_pending(world)
    put()
    recorder_of(world).restores += 1
    try:
        world.emit(Restored(rollback))
    finally:
        world.end_step()


def go_back(taken: Capture, *, window: bool = True, rollback: bool = False) -> None:
    """Gives a world the state that was captured of it. With `window`, its title and pause too."""
    put = partial(recorder_of(taken.world).restore, taken, window=window)
    replace_state(taken.world, put, rollback)


class RewindState:
    """A world's state for the time controls, which leave its title, pause and speed alone."""

    def __init__(self, world: World) -> None:
        self._capture = capture(world)

    def __len__(self) -> int:
        """Size in bytes, without what it shares with the previous snapshot."""
        return self._capture.size

    def restore(self) -> None:
        go_back(self._capture, window=False)


def first_difference(one: Any, other: Any) -> str | None:
    these, those = (getattr(it, "captures", [it]) for it in (one, other))
    if len(these) != len(those):
        return f"the stack has {len(these)} scenes in the first and {len(those)} in the second"
    for number, (this, that) in enumerate(zip(these, those, strict=True)):
        if found := compare_documents(describe_state(this), describe_state(that)):
            return found if len(these) == 1 else f"scene {number + 1} of the stack: {found}"
    return None


def describe_state(state: Any) -> dict[str, Any]:
    """A state as a document with no tables, for which nothing need be registered."""
    state = state.capture if type(state) is Snapshot else state
    if type(state) is Capture:
        return encode_state(state, state.world.resource(Names).copy(auto_names=True))
    document: dict[str, Any] = decode_json(bytes(state), "the snapshot")
    with refusing("the snapshot"):
        tables_to_records(document)
    return document

"""Bringing a stack to the state from which it is played together, live or in a replay."""

import random
from collections.abc import Callable

from ecs_hyperview.app.layers import PARENT, Layers
from ecs_hyperview.app.online.files import SharedFiles
from ecs_hyperview.app.online.request import OnlineRequest
from ecs_hyperview.app.replay import Replay
from ecs_hyperview.app.session import Session
from ecs_hyperview.app.stack import SceneStack, layers_of
from ecs_hyperview.core.sharing import SharedPlay, sharing
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input import Input
from ecs_hyperview.systems.translation import OriginalLayout


def new_shared_play(players: int, seat: int | None) -> SharedPlay:
    shared = SharedPlay(players, seat)
    shared.files = SharedFiles(shared)
    return shared


def build_shared(shared: SharedPlay, build: Callable[[], World], seed: int, now: Layers) -> Layers:
    """The stack of a new scene, which takes its size and assets from the present one."""
    random.seed(seed)
    outer = PARENT.set(now.origin)
    try:
        with sharing(shared):
            scene = build()
    finally:
        PARENT.reset(outer)
    if not isinstance(scene, World) or scene.find_resource(SceneStack) is None:
        raise TypeError(f"the function that builds the online game gave {scene!r}, not a Scene")
    if not layers_of(scene).holds(scene):
        scene.resource(SceneStack).reset(scene)
    return layers_of(scene)


def make_common(layers: Layers, shared: SharedPlay, seed: int) -> None:
    """Takes out what this player's hands, keyboard and language have left in the stack."""
    layers.top.resource(SceneStack).add_resource(OriginalLayout())
    layers.focus()
    for layer in layers.items:
        layer.scene.resource(Input).devices.reset()
    shared.files.is_building = False
    shared.seeds.clear()
    random.seed(seed)


def replay_request(session: Session, replay: Replay, request: OnlineRequest) -> None:
    """Goes straight to the online game, unless the recorded player turned back."""
    start = next((it for it in replay.online if it.step == session.recording.steps), None)
    if start is None or session.shared is not None:
        return
    shared = session.shared = request.shared or new_shared_play(start.players, None)
    if request.build is not None:
        session.switch_to(build_shared(shared, request.build, start.seed, session.layers))
    session.launch.is_online = True
    session.recording.online.append(start)
    make_common(session.layers, shared, start.seed)

"""A page that was opened by an invitation joins that game."""

import sys
from pathlib import Path
from typing import Any, NoReturn

from ecs_hyperview.app.launch import current_launch
from ecs_hyperview.app.online.request import OnlineRequest
from ecs_hyperview.core.world import World


class _SceneBuilt(BaseException):
    """Ends the script at its call of `run`."""


def link_request() -> OnlineRequest:
    return OnlineRequest(options=current_launch().net, build=_build_again)


def _build_again() -> World:
    """The script has built its game before the host's seeds were known, so it is run once more."""

    def stop(scene: World, _pilot: object) -> NoReturn:
        raise _SceneBuilt(scene)

    launch, path = current_launch(), Path(sys.modules["__main__"].__file__ or "")
    names: dict[str, Any] = {"__name__": "__main__", "__file__": str(path)}
    launch.driver = stop
    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), names)
        scene: World = names["build"]()
    except _SceneBuilt as built:
        scene = built.args[0]
    finally:
        launch.driver = None
    return scene

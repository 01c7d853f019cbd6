"""Add hooks that every spawn meets, with a compiled way through their usual case.

If all the hooks of a spawn, or of adding one component, are such, it calls none of them and does
not switch esper's context. Otherwise each is still tried before it is called, so doing the work
twice must be harmless.
"""

from collections.abc import Callable
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.fields.barrier import holder


@cclass
class Shortcut:
    """Stands for `hook` in `on_add`."""

    hook: Any

    def __call__(self, entity: Any, part: object) -> None:
        self.hook(entity, part)

    @cfunc
    def attempt(self, entity: Any, part: object) -> bool:
        """Whether nothing is left for the hook to do for this component."""
        return False


@final
@cclass
class PlaceNote(Shortcut):
    """A hook that puts in `places` the x, y and angle of an entity's component of a `kind`."""

    _kind: object
    _places: dict[int, Any]
    _find: Callable[[Any, Any], Any]

    def __init__(self, find: Callable[[Any, Any], Any], kind: type, places: dict[int, Any]) -> None:
        self._find, self._kind, self._places = find, kind, places

    def __call__(self, entity: Any, part: object) -> None:
        self.attempt(entity, part)

    @cfunc
    def attempt(self, entity: Any, part: object) -> bool:
        placed: Any = part if type(part) is self._kind else self._find(entity, self._kind)
        if placed is not None:
            self._places[entity] = (placed.x, placed.y, placed.angle)
        return True


@final
@cclass
class OwnerCheck(Shortcut):
    """For a hook that refuses a component that is shared, or has a field that fails a `check`."""

    _field: str
    _check: Callable[[Any], object]

    def __init__(self, hook: Any, field: str, check: Callable[[Any], object]) -> None:
        self.hook, self._field, self._check = hook, field, check

    @cfunc
    def attempt(self, entity: Any, part: object) -> bool:
        if holder(part, 1) is not None:
            return False
        value = getattr(part, self._field)
        if value is not None:
            try:
                self._check(value)
            except Exception:
                return False  # The hook raises it again, where the spawn is undone.
        return True


@final
@cclass
class UsualCase(Shortcut):
    """For a hook whose work `usual(entity, part)` may do without esper, and says if it has."""

    _usual: Callable[[Any, Any], bool]

    def __init__(self, hook: Any, usual: Callable[[Any, Any], bool]) -> None:
        self.hook, self._usual = hook, usual

    @cfunc
    def attempt(self, entity: Any, part: object) -> bool:
        try:
            return bool(self._usual(entity, part))
        except Exception:
            return False  # The hook raises it again, where the change is undone.

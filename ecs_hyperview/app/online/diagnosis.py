"""Finds where two peers' states first differ, by comparing digests down a tree of their parts."""

from collections import Counter
from typing import Any, NamedTuple

from ecs_hyperview.app.online.fingerprint import key_of
from ecs_hyperview.app.online.stepping import RollbackStepper
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.saves.api import state_hash
from ecs_hyperview.saves.differences import fields_by_place
from ecs_hyperview.saves.memory import describe_state
from ecs_hyperview.systems.net import MAX_DIGESTS, DigestReply, DigestRequest, Party

GIVE_UP_SECONDS = 15.0
QUIET_SECONDS = 1.0
"""The others may still have questions, so a peer stays until it has had none for so long."""
MAX_ANSWERS = 12
"""To one peer. A search takes five."""
GROUP = 1000
"""Entities to a branch."""
_OTHERS = 2**31
"""The key of the branch for what is no entity."""


class DesyncError(HyperViewError):
    """Two peers played the same input and came to different states."""


class Branch(NamedTuple):
    name: str
    digest: int
    parts: "dict[int, Branch]"


class Diagnosis:
    """The tree's levels are the step, the scene, a group of entities, the entity and the field."""

    def __init__(self, party: Party, stepper: RollbackStepper, seat: int, step: int) -> None:
        self._party, self._stepper, self._seat = party, stepper, seat
        self._step, self._place = step, ""
        self._path: tuple[int, ...] = ()
        self._began = self._asked_at = party.clock()
        self._answers = Counter[int]()
        self._steps: dict[int, Branch] = {}
        self._trees: dict[int, dict[int, Branch]] = {}
        self._is_searching = stepper.match.is_playing
        if self._is_searching:
            for at, played in stepper.played.items():
                if played.snapshot is not None and at <= stepper.settled:
                    stepper.restore(at)
                    hashes = (state_hash(it.world) for it in played.snapshot.captures)
                    self._steps[at] = Branch(f"step {at}", key_of(" ".join(hashes)), {})
            party.send(seat, DigestRequest(()))

    def poll(self) -> DesyncError | None:
        """Gives the report, when the time has come to stop."""
        party, now = self._party, self._party.clock()
        while party.probes:
            seat, message = party.probes.popleft()
            if isinstance(message, DigestReply):
                if (seat, message.path) == (self._seat, self._path) and self._is_searching:
                    self._descend(message.digests)
            elif self._answers[seat] < MAX_ANSWERS:
                self._answers[seat] += 1
                self._asked_at = now
                parts = list(self._parts(message.path).items())[:MAX_DIGESTS]
                party.send(seat, DigestReply(message.path, {key: it.digest for key, it in parts}))
        is_there = self._seat in party.transport.peers and not party.transport.ended
        is_done = not (self._is_searching and is_there) and now - self._asked_at > QUIET_SECONDS
        if not is_done and now - self._began < GIVE_UP_SECONDS:
            return None
        when = f"at step {self._step}" if self._path else f"by step {self._step}"
        return DesyncError(
            f"desync: the game went out of step with that of player {self._seat} {when}"
            f"{self._place and ': '}{self._place}; `hyperview check` looks for the cause"
        )

    def _descend(self, theirs: dict[int, int]) -> None:
        mine, path = self._parts(self._path), self._path
        # Each has kept its own range of steps, and may have loaded a plugin that it does not use.
        common = not path or path[2:] == (_OTHERS,)
        keys = [key for key in mine if key in theirs or not common]
        keys += [] if common else sorted(theirs.keys() - mine.keys())
        if len(path) in (2, 3) and not common:
            keys.sort()
        key = next((it for it in keys if it not in mine or mine[it].digest != theirs.get(it)), None)
        self._is_searching = False
        if key is None:
            return
        if not path:
            self._step = key
        if len(path) == 3 and (key not in mine or key not in theirs):
            self._place = f"entity {key} is {'only' if key in mine else 'not'} alive here"
        elif key in mine:
            self._place = mine[key].name if path else ""
            self._path, self._is_searching = (*path, key), len(path) < 4
            if self._is_searching:
                self._party.send(self._seat, DigestRequest(self._path))

    def _parts(self, path: tuple[int, ...]) -> dict[int, Branch]:
        if not path or path[0] not in self._steps:
            return {} if path else self._steps
        if path[0] not in self._trees:
            snapshot = self._stepper.played[path[0]].snapshot
            captures = snapshot.captures if snapshot else []
            self._trees[path[0]] = dict(enumerate(_scene(describe_state(it)) for it in captures))
        parts = self._trees[path[0]]
        for key in path[1:]:
            parts = parts[key].parts if key in parts else {}
        return parts


def _scene(document: dict[str, Any]) -> Branch:
    groups: dict[int, dict[int, Branch]] = {}
    for owner, fields in fields_by_place(document):
        if isinstance(owner, int):
            group, key, name, prefix = owner // GROUP, owner, f"entity {owner}", f"entity {owner}: "
        else:
            group, key, name, prefix = _OTHERS, key_of(owner), owner, ""
        leaves = {
            key_of(field): Branch(f"{prefix}{field} is {value[:60]} here", key_of(value), {})
            for field, value in fields.items()
        }
        groups.setdefault(group, {})[key] = _branch(name, leaves)
    return _branch("", {group: _branch("", parts) for group, parts in groups.items()})


def _branch(name: str, parts: dict[int, Branch]) -> Branch:
    return Branch(name, key_of(repr(sorted((key, it.digest) for key, it in parts.items()))), parts)

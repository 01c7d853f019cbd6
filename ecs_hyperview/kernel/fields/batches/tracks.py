"""One playing Tween, with all that stays the same from step to step worked out."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import Bits, cclass, cfunc
from ecs_hyperview.kernel.fields.batches.blending import Lane
from ecs_hyperview.kernel.fields.journal import Journal
from ecs_hyperview.kernel.fields.slots import is_item, same_entries


@final
@cclass
class TweenTrack:
    """A cache: it serves only while the tween and what it changes are as they were."""

    entity: Any
    tween: Any
    """None while the rest is to be worked out."""
    tween_row: int
    target: Any
    owner: Any
    part: Any
    journal: Journal | None
    """That of the part, if it has one."""
    row: int
    holder: Any
    """The target, as the very object that is in that row."""
    length: float
    """The seconds of one pass."""
    legs: float
    total: float
    """The seconds of all its plays."""
    ease: int
    starts: dict[str, Any]
    ends: dict[str, Any]
    entries: list[Any]
    """The keys and the values of `ends`, and then of `starts`."""
    lanes: list[Lane]
    moves: bool
    """Whether it moves or turns a Gob."""
    is_body: bool
    bodies_seen: int
    """The version of the kinds of bodies for which that holds."""

    def __init__(self, entity: Any) -> None:
        self.entity, self.tween = entity, None

    @cfunc
    def holds_its_part(self) -> bool:
        """Whether the target plainly still has that component. False if in doubt."""
        return (
            self.journal is not None
            and is_item(self.journal.parts, self.row, self.part)
            and is_item(self.journal.entities, self.row, self.holder)
        )

    @cfunc
    def is_unedited(self) -> bool:
        """Whether its two dicts still hold what the lanes were made of."""
        count: int = 2 * len(self.lanes)
        return (
            len(self.ends) == len(self.lanes)
            and count + 2 * len(self.starts) == len(self.entries)
            and same_entries(self.ends, self.entries, 0)
            and same_entries(self.starts, self.entries, count)
        )

    @cfunc
    def write(self, share: float) -> None:
        """Sets the fields to this share of the way from their start to their end."""
        mask: Bits = 0
        lane: Lane
        for lane in self.lanes:
            mask |= lane.write(self.part, share, self.journal, self.row)
        if mask and self.journal is not None:
            self.journal.announce(self.row, mask)

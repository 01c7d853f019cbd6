"""Takes every Character through its step."""

from collections.abc import Callable
from typing import Any

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.characters.controls import CharacterControls
from ecs_hyperview.kernel.physics.characters.mover import CharacterMover
from ecs_hyperview.kernel.physics.characters.obstacles import NO_ROW
from ecs_hyperview.kernel.physics.store import BodyStore

LADDER_REACH = 1.0
"""Pixels. A ladder that begins this far under its feet can be climbed down."""


def move_characters(
    mover: CharacterMover,
    characters: dict[int, Any],
    riders: dict[int, Any],
    shovers: list[int],
    step_seconds: Any,
    press: Callable[[Any, int], object],
) -> list[int]:
    """Moves them in the dict's order, and returns the entities that jumped.

    `press(character, blocker)` is called for one that was stopped or is on another solver's body.
    """
    store: BodyStore = mover.around.store
    controls: CharacterControls = CharacterControls()
    jumped = []
    for entity, character in characters.items():
        row: int = store.row_of(entity)
        if store.half[2 * row] == 0 and store.half[2 * row + 1] == 0:
            continue  # Its picture is loading.
        controls.load(character)
        ground: int = character.ground or 0
        mover.begin(row, ground, character.max_slope, character.step_height, riders.get(entity, ()))
        lift: float = _ride(mover, controls, shovers)
        if controls.steer(mover.ground != NO_ROW, lift, step_seconds):
            jumped.append(entity)
        blocker: int = _travel(mover, controls)
        if blocker != NO_ROW or (mover.ground != NO_ROW and store.delegated[mover.ground]):
            press(character, blocker)
    return jumped


@cfunc
def _ride(mover: CharacterMover, controls: CharacterControls, shovers: list[int]) -> float:
    """Goes with what carries or pushes it, and takes hold of a ladder. Returns the lift."""
    character = controls.character
    mover.pass_through(bool(character.drop), controls.on_ladder)
    carrier: int = mover.ground
    if controls.on_ladder and character.ladder:
        carrier = mover.around.store.row_of(character.ladder)
    was_x, was_y = character.ground_at
    lift: float = mover.ride(carrier, was_x, was_y, character.ground_angle, shovers)
    character.crushed = mover.get_free()
    if controls.on_ladder or (controls.climb != 0 and not controls.rising):
        controls.on_ladder = mover.ladder(LADDER_REACH if controls.climb > 0 else 0.0) != NO_ROW
    return lift


@cfunc
def _travel(mover: CharacterMover, controls: CharacterControls) -> int:
    """Goes across, and then up or down. Returns the row that stopped it walking."""
    character = controls.character
    mover.pass_through(bool(character.drop), controls.on_ladder)
    vx: float = controls.vx
    vy: float = controls.fall()
    if vy < 0:
        mover.ground = NO_ROW
    blocker: int = mover.walk(vx)
    reach: float = abs(vx) * mover.steepest + mover.step_height if mover.ground != NO_ROW else 0.0
    if mover.fall(vy, reach):
        controls.vy = 0.0
    ladder: int = mover.ladder(0.0) if controls.on_ladder and mover.ground == NO_ROW else NO_ROW
    if controls.on_ladder and ladder == NO_ROW:
        controls.on_ladder, controls.vy = False, 0.0
        if vy < 0:  # It has climbed off the top, and stands there.
            mover.pass_through(False, False)
            mover.fall(0.0, LADDER_REACH - vy)
    controls.wall = 0
    in_air: bool = mover.ground == NO_ROW and not controls.on_ladder
    if in_air and (character.wall_jump or character.wall_slide is not None):
        side: int = -1 if controls.move < 0 else 1
        if mover.wall_beside(float(side)):
            controls.wall = side
        elif mover.wall_beside(float(-side)):
            controls.wall = -side
    mover.finish(vx, vy)
    controls.store()
    _remember_carrier(character, mover.around.store, mover.ground, ladder)
    return blocker


@cfunc
def _remember_carrier(character: Any, store: BodyStore, ground: int, ladder: int) -> None:
    character.ground = None if ground == NO_ROW else store.entity[ground]
    character.ladder = None if ladder == NO_ROW else store.entity[ladder]
    row: int = ground if ladder == NO_ROW else ladder
    if row != NO_ROW:
        character.ground_at = (store.position[2 * row], store.position[2 * row + 1])
        character.ground_angle = store.angle[row]

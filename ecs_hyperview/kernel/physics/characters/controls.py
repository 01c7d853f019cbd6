"""A Character's fields as numbers, and how its controls become velocity."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc, sqrt, whole
from ecs_hyperview.kernel.common.trigonometry import cos_sin

STEP_SLACK = 1e-4
"""Pixels added to a step's height, so that a step of exactly that height counts."""
SLOPE_SLACK = 1e-6
"""Radians added to the steepest slope, likewise."""


@final
@cclass
class CharacterControls:
    """A copy of one Character, taken anew after the game writes it. A step writes what changes."""

    entity: int
    row: int
    ground_row: int
    """Where those two were last found in the body table."""
    start_x: float
    start_y: float
    """Its place before the step's move."""
    vx: float
    vy: float
    ground: int
    ladder: int
    """Entities, or 0."""
    ground_x: float
    ground_y: float
    ground_angle: float
    wall: int
    on_ladder: bool
    rising: bool
    crushed: bool
    solid: bool
    drop: bool
    clings: bool
    """Whether it can slide down a wall, or jump off one."""
    move: float
    climb: float
    level: float
    """The cosine of the steepest ground."""
    steepest: float
    """Its tangent."""
    step_height: float
    gravity: float
    character: Any
    _jump: bool
    _was_jump: bool
    _air_jumped: bool
    _coyote_steps: float
    _buffer_steps: float
    _coyote_span: float
    _speed: float
    _acceleration: float
    _air_acceleration: float
    _max_fall: float
    _wall_slide: float
    _step_seconds: float
    _stored_vx: float
    _stored_vy: float
    _stored_ladder: bool

    def __init__(self, entity: int, character: Any, step_seconds: float) -> None:
        self.entity, self._step_seconds, self.row, self.ground_row = entity, step_seconds, 0, 0
        self.load(character)

    @cfunc
    def load(self, character: Any) -> None:
        self.character = character
        self.vx = self._stored_vx = float(character.vx)
        self.vy = self._stored_vy = float(character.vy)
        self.ground, self.ladder = int(character.ground or 0), int(character.ladder or 0)
        at = character.ground_at
        self.ground_x, self.ground_y = float(at[0]), float(at[1])
        self.ground_angle, self.wall = float(character.ground_angle), int(character.wall)
        self.on_ladder = self._stored_ladder = bool(character.on_ladder)
        self.rising, self.crushed = bool(character.rising), bool(character.crushed)
        self.solid, self.drop = bool(character.solid), bool(character.drop)
        self._jump, self._was_jump = bool(character.jump), bool(character.was_jump)
        self.move, self.climb = float(character.move), float(character.climb)
        self.level, rise = cos_sin(float(character.max_slope) + SLOPE_SLACK)
        self.steepest = rise / self.level
        self.step_height = float(character.step_height) + STEP_SLACK
        self._coyote_steps = float(character.coyote_steps)
        self._buffer_steps = float(character.buffer_steps)
        self._coyote_span = float(1 + round(character.coyote_seconds / self._step_seconds))
        self._speed, self._acceleration = float(character.speed), float(character.acceleration)
        self._air_acceleration = float(character.air_acceleration)
        self.gravity, self._max_fall = float(character.gravity), float(character.max_fall)
        slide, self._air_jumped = character.wall_slide, bool(character.air_jumps_used)
        self._wall_slide = INFINITY if slide is None else float(slide)
        self.clings = slide is not None or bool(character.wall_jump)

    @cfunc
    def store(self, wall: int, crushed: bool) -> None:
        """Writes these, the velocity and `on_ladder`, where they have changed."""
        if self.vx != self._stored_vx:
            self.character.vx = self._stored_vx = self.vx
        if self.vy != self._stored_vy:
            self.character.vy = self._stored_vy = self.vy
        self.vx, self.vy = self._stored_vx, self._stored_vy  # A zero keeps its sign.
        if self.on_ladder != self._stored_ladder:
            self.character.on_ladder = self._stored_ladder = self.on_ladder
        if wall != self.wall:
            self.character.wall = self.wall = wall
        if crushed != self.crushed:
            self.character.crushed = self.crushed = crushed

    @cfunc
    def store_holds(self, ground: int, ladder: int) -> None:
        if ground != self.ground:
            self.ground, self.character.ground = ground, ground if ground else None
        if ladder != self.ladder:
            self.ladder, self.character.ladder = ladder, ladder if ladder else None

    @cfunc
    def store_carrier(self, x: float, y: float, angle: float) -> None:
        if x != self.ground_x or y != self.ground_y:
            self.ground_x, self.ground_y, self.character.ground_at = x, y, (x, y)
        if angle != self.ground_angle:
            self.character.ground_angle = self.ground_angle = angle

    @cfunc
    def steer(self, standing: bool, lift: float) -> bool:
        """Walks and jumps from ground that has just gone down by `lift`. Tells if it jumped."""
        held: bool = standing or self.on_ladder
        grip = self._acceleration if held else self._air_acceleration
        self.vx += max(-grip, min(self._speed * _clamped_control(self.move) - self.vx, grip))
        coyote, buffer = self._coyote_steps, self._buffer_steps
        if self.vy < 0 and not self.on_ladder:
            coyote = 0.0
        elif held:
            coyote = self._coyote_span
            if self._air_jumped:
                self._air_jumped, self.character.air_jumps_used = False, 0
        if self._jump != self._was_jump:
            self.character.was_jump = self._was_jump = self._jump
            if self._jump:
                buffer = float(1 + round(self.character.buffer_seconds / self._step_seconds))

        jumps: bool = buffer > 0 and (coyote > 0 or self._push_off())
        if jumps:
            self.vy = min(lift, 0.0) - sqrt(2 * self.gravity * float(self.character.jump_height))
            coyote = buffer = 0.0
            self.on_ladder = False
        coyote, buffer = max(0.0, coyote - 1), max(0.0, buffer - 1)
        if coyote != self._coyote_steps:
            self._coyote_steps, self.character.coyote_steps = coyote, _count_of(coyote)
        if buffer != self._buffer_steps:
            self._buffer_steps, self.character.buffer_steps = buffer, _count_of(buffer)

        rising: bool = (jumps or self.rising) and self.vy < 0
        if rising and not self._jump:
            self.vy *= float(self.character.jump_cut)
            rising = False
        if rising != self.rising:
            self.character.rising = self.rising = rising
        return jumps

    @cfunc
    def fall(self) -> float:
        """Applies gravity, and gives the step's mean speed, which makes a jump a true parabola."""
        if self.on_ladder:
            self.vy = float(self.character.climb_speed) * _clamped_control(self.climb)
            return self.vy
        before, most = self.vy, self._max_fall
        if self.wall * self.move > 0 and self._wall_slide < INFINITY:
            most = min(most, self._wall_slide)
            before = min(before, most)
        self.vy = min(before + self.gravity, max(before, most))
        return (before + self.vy) / 2

    @cfunc
    def _push_off(self) -> bool:
        """Whether, with no ground, there is anything to jump from: a wall, or else the air."""
        character = self.character
        if self.wall and character.wall_jump:
            self.vx = float(-self.wall * character.wall_jump)
            return True
        if character.air_jumps_used < character.air_jumps:
            character.air_jumps_used += 1
            self._air_jumped = True
            return True
        return False


@cfunc
def _clamped_control(control: float) -> float:
    return max(-1.0, min(control, 1.0))


@cfunc
def _count_of(steps: float) -> Any:
    """An int, unless the game has written a fraction or an enormous number."""
    if steps < 1e15 and steps == whole(steps):
        return whole(steps)
    return steps

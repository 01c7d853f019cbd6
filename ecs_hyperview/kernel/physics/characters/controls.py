"""Turning a character's controls into velocity."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc, sqrt, whole


@final
@cclass
class CharacterControls:
    """The state of one Character at a time, read once and written back where it has changed."""

    character: Any
    vx: float
    vy: float
    move: float
    climb: float
    coyote_steps: float
    buffer_steps: float
    wall: int
    rising: bool
    on_ladder: bool

    @cfunc
    def load(self, character: Any) -> None:
        self.character, self.vx, self.vy = character, float(character.vx), float(character.vy)
        self.move, self.climb, self.wall = character.move, character.climb, character.wall
        self.coyote_steps, self.buffer_steps = character.coyote_steps, character.buffer_steps
        self.rising, self.on_ladder = bool(character.rising), bool(character.on_ladder)

    @cfunc
    def store(self) -> None:
        character = self.character
        character.vx, character.vy, character.wall = self.vx, self.vy, self.wall
        character.coyote_steps = _count_of(self.coyote_steps)
        character.buffer_steps = _count_of(self.buffer_steps)
        character.rising, character.on_ladder = self.rising, self.on_ladder

    @cfunc
    def steer(self, standing: bool, lift: float, step_seconds: Any) -> bool:
        """Walks and jumps from ground that has just gone down by `lift`. Tells if it jumped."""
        character = self.character
        held: bool = standing or self.on_ladder
        pressed: bool = bool(character.jump)
        grip: float = character.acceleration if held else character.air_acceleration
        speed: float = character.speed
        self.vx += max(-grip, min(speed * _clamped_control(self.move) - self.vx, grip))
        if self.vy < 0 and not self.on_ladder:
            self.coyote_steps = 0.0
        elif held:
            self.coyote_steps = 1 + round(character.coyote_seconds / step_seconds)
            character.air_jumps_used = 0
        if pressed and not character.was_jump:
            self.buffer_steps = 1 + round(character.buffer_seconds / step_seconds)
        character.was_jump = pressed

        jumps: bool = self.buffer_steps > 0 and self._push_off()
        if jumps:
            self.vy = min(lift, 0.0) - sqrt(2 * character.gravity * character.jump_height)
            self.coyote_steps = self.buffer_steps = 0.0
            self.on_ladder = False
        self.coyote_steps = max(0.0, self.coyote_steps - 1)
        self.buffer_steps = max(0.0, self.buffer_steps - 1)

        self.rising = (jumps or self.rising) and self.vy < 0
        if self.rising and not pressed:
            self.vy *= character.jump_cut
            self.rising = False
        return jumps

    @cfunc
    def fall(self) -> float:
        """Applies gravity, and gives the step's mean speed, which makes a jump a true parabola."""
        character = self.character
        if self.on_ladder:
            speed: float = character.climb_speed
            self.vy = speed * _clamped_control(self.climb)
            return self.vy
        before: float = self.vy
        most: float = character.max_fall
        gravity: float = character.gravity
        if self.wall * self.move > 0 and character.wall_slide is not None:
            slide: float = character.wall_slide
            most = min(most, slide)
            before = min(before, most)
        self.vy = min(before + gravity, max(before, most))
        return (before + self.vy) / 2

    @cfunc
    def _push_off(self) -> bool:
        """Whether there is anything to jump from: ground first, then a wall, and last the air."""
        character = self.character
        if self.coyote_steps > 0:
            return True
        if self.wall and character.wall_jump:
            self.vx = float(-self.wall * character.wall_jump)
            return True
        if character.air_jumps_used < character.air_jumps:
            character.air_jumps_used += 1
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

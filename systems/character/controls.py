"""Turning a character's controls into velocity."""

import math

from ecs_hyperview.components.character import Character


def steer(character: Character, standing: bool, lift: float, step_seconds: float) -> bool:
    """Walks and jumps from ground that has just gone down by `lift`. Tells whether it jumped."""
    held = standing or character.on_ladder
    grip = character.acceleration if held else character.air_acceleration
    wanted = character.speed * _clamped(character.move)
    character.vx += max(-grip, min(wanted - character.vx, grip))
    if character.vy < 0 and not character.on_ladder:
        character.coyote_steps = 0
    elif held:
        character.coyote_steps = 1 + round(character.coyote_seconds / step_seconds)
        character.air_jumps_used = 0
    if character.jump and not character.was_jump:
        character.buffer_steps = 1 + round(character.buffer_seconds / step_seconds)
    character.was_jump = bool(character.jump)

    jumps = character.buffer_steps > 0 and _push_off(character)
    if jumps:
        character.vy = min(lift, 0) - math.sqrt(2 * character.gravity * character.jump_height)
        character.coyote_steps = character.buffer_steps = 0
        character.on_ladder = False
    character.coyote_steps = max(0, character.coyote_steps - 1)
    character.buffer_steps = max(0, character.buffer_steps - 1)

    character.rising = (jumps or character.rising) and character.vy < 0
    if character.rising and not character.jump:
        character.vy *= character.jump_cut
        character.rising = False
    return jumps


def fall(character: Character) -> float:
    """Applies gravity, and gives the step's mean speed, with which a jump is an exact parabola."""
    if character.on_ladder:
        character.vy = character.climb_speed * _clamped(character.climb)
        return character.vy
    before, most = character.vy, character.max_fall
    if character.wall_slide is not None and character.wall * character.move > 0:
        most = min(most, character.wall_slide)
        before = min(before, most)
    character.vy = min(before + character.gravity, max(before, most))
    return (before + character.vy) / 2


def _push_off(character: Character) -> bool:
    """Whether there is anything to jump from: ground first, then a wall, and last the air."""
    if character.coyote_steps > 0:
        return True
    if character.wall and character.wall_jump:
        character.vx = -character.wall * character.wall_jump
        return True
    if character.air_jumps_used < character.air_jumps:
        character.air_jumps_used += 1
        return True
    return False


def _clamped(control: float) -> float:
    return max(-1, min(control, 1))

"""Transitions, read from the pictures that a window would show."""

import pytest

import ecs_hyperview as hv
from ecs_hyperview.systems.render import capture

RED, BLUE = (200, 0, 0), (0, 0, 200)


def flat(color):
    return hv.Scene(size=(80, 60), background=color)


def seen(scene, x=40, y=30):
    *below, top = scene.stack.layers.drawn()
    return pytest.approx(capture(top, below=below).getpixel((x, y)), abs=2)


@pytest.mark.parametrize(
    ("color", "quarters"),
    [
        ("black", [(100, 0, 0), (0, 0, 0), (0, 0, 100)]),
        (None, [(150, 0, 50), (100, 0, 100), (50, 0, 150)]),
    ],
)
def test_a_fade_goes_through_its_colour(color, quarters):
    old, new = flat(RED), flat(BLUE)
    old.stack.replace(new, transition=hv.fade(1, color))
    for expected in (RED, *quarters, BLUE):
        assert seen(new) == expected
        assert seen(new, 0, 0) == expected
        new.stack.step(15)


@pytest.mark.parametrize(
    ("direction", "behind", "ahead"),
    [
        ("right", (19, 30), (20, 30)),
        ("left", (60, 30), (59, 30)),
        ("down", (40, 14), (40, 15)),
        ("up", (40, 45), (40, 44)),
    ],
)
def test_a_wipe_has_crossed_a_quarter_in_a_quarter_of_its_time(direction, behind, ahead):
    old, new = flat(RED), flat(BLUE)
    old.stack.push(new, transition=hv.wipe(1, direction))
    new.paused = True
    new.stack.step(15)
    assert (seen(new, *behind), seen(new, *ahead)) == (BLUE, RED)


def test_a_function_of_ones_own_is_called_only_for_a_picture_and_changes_no_state():
    calls, hashes = [], []
    for transition in (None, lambda _canvas, _old, *rest: calls.append(rest)):
        old, new = flat(RED), flat(BLUE)
        new.spawn(hv.Gob(), hv.Physics(vx=1))
        old.stack.reset(new, transition=transition)
        new.stack.step(15)
        assert seen(new) == BLUE
        new.stack.step(15)
        hashes.append(new.state_hash())
    assert (calls, hashes[0]) == ([((80, 60), 0.5)], hashes[1])


def test_a_popped_overlay_fades_with_its_veil():
    game = flat(RED)
    game.stack.push(flat(BLUE), overlay=True)
    game.stack.pop(transition=hv.fade(1, None))
    assert seen(game) == (200 * 0.45, 0, 0)


def test_a_second_transition_starts_from_what_the_first_showed():
    old = flat(RED)
    old.stack.replace(flat(BLUE), transition=hv.fade(1, None))
    old.stack.step(30)
    assert seen(old) == (100, 0, 100)
    old.stack.replace(flat("white"), transition=hv.wipe())
    assert seen(old) == (100, 0, 100)


def test_a_scene_that_was_closed_is_black():
    old, new = flat(RED), flat(BLUE)
    old.stack.replace(new, transition=hv.wipe())
    new.stack.step()
    old.close()
    assert seen(new) == (0, 0, 0)


def test_a_room_is_entered_with_a_transition():
    title = flat("white")
    rooms = hv.Rooms(title, {"red": lambda: flat(RED), "blue": lambda: flat(BLUE)})
    rooms.enter("red")
    rooms.enter("blue", transition=hv.fade(1, None))
    title.stack.step(30)
    assert seen(title) == (100, 0, 100)


@pytest.mark.parametrize("transition", ["fade", hv.fade])
def test_a_mistaken_transition_is_refused_and_the_stack_stays(transition):
    old = flat(RED)
    with pytest.raises(TypeError, match=r"hv\.fade\(\)"):
        old.stack.replace(flat(BLUE), transition=transition)
    assert old.stack.top is old

"""Emberdeep, played through its controls."""

import numpy as np
import pytest
from PIL import Image
from xvfb import PATIENCE_SECONDS, virtual_display

import ecs_hyperview as hv
from ecs_hyperview.demos import emberdeep
from ecs_hyperview.demos.emberdeep import foes, heroes, screens, story
from ecs_hyperview.demos.emberdeep.parts import ART, CELL, Cave, Hero, Run, Thing, place, standing
from ecs_hyperview.testing import play_script, step_until
from ecs_hyperview.tools.cli.main import main


def press(stack, *keys):
    for key in keys:
        stack.top.input.tap(key)
        stack.step(2)


def hear_out(scene):
    step_until(scene, lambda: hv.ui.active(scene))
    while scene.query(hv.Sequence):
        press(scene.stack, "enter")


def new_game(players=1):
    stack = emberdeep.build().stack
    stack.step()
    press(stack, *["down"] * (players - 1), "enter")
    hear_out(stack.top)
    return stack.top


@pytest.mark.slow
def test_the_pilot_wins_with_two_moles():
    title = emberdeep.build(1)
    stack, rooms, visited = title.stack, title.resource(hv.Rooms), {}
    stack.step()
    press(stack, "down")
    stack.use(emberdeep.pilot)
    for _ in range(36_000 // 5):
        stack.step(5)
        visited[rooms.current] = True
        if hv.ui.find(stack.top, "again"):
            break
    assert hv.ui.find(stack.top, "again")
    assert [room for room in visited if room] == [chapter.name for chapter in story.CHAPTERS]
    assert title.resource(Run).bought


@pytest.mark.slow
def test_a_replay_matches(tmp_path, capsys):
    replay = str(tmp_path / "replay.json")
    assert main(["demo", "emberdeep", "--steps", "300", "--save-replay", replay]) == 0
    assert main(["replay", replay, "--no-window"]) == 0
    assert "300 of 300 steps" in capsys.readouterr().out


def test_each_mole_has_its_own_keys_and_drills_through_the_earth():
    scene = new_game(players=2)
    pip, moss = standing(scene).values()
    play_script(scene, {0: "+s"}, steps=220)
    new_pip, new_moss = standing(scene).values()
    assert new_moss == moss
    assert new_pip.imag > 8 * CELL > 7 * CELL > pip.imag  # The plan's row 7 is earth.
    assert "dig.wav" in scene.audio.played


def test_continue_goes_on_from_the_pause_menu_s_save():
    scene = new_game()
    play_script(scene, {0: "+s +space e", 130: "e -s -space"}, steps=140)
    press(scene.stack, "escape", "down", "enter", "enter")
    saved = scene.state_hash()

    stack = emberdeep.build(5).stack
    stack.step()
    press(stack, "down", "down", "enter")
    stack.top.input.tap("enter")
    stack.step()
    assert stack.top.state_hash() == saved
    for each in (scene, stack.top):
        each.step(60)
    assert stack.top.state_hash() == scene.state_hash()


@pytest.mark.parametrize(("saved", "last_played"), [(2, 1), (1, 2)])
def test_a_continued_game_has_the_keys_of_its_own_players(saved, last_played, tmp_path):
    title, other = emberdeep.build(), emberdeep.build()
    title.resource(Run).players, other.resource(Run).players = saved, last_played
    title.resource(hv.Rooms).enter(story.CHAPTERS[-1].name)
    title.resource(hv.Rooms).save(tmp_path / "save.json", thumbnail=False)
    other.resource(hv.Rooms).load(tmp_path / "save.json")
    scene = other.stack.top
    play_script(scene, {0: "slash"}, steps=2)
    threw = [hero.bomb_at > 0 for _, hero in scene.query(Hero)]
    assert threw == {1: [True], 2: [False, True]}[saved]


def test_escape_pauses_the_shop_and_skips_the_ending():
    title = emberdeep.build()
    title.resource(hv.Rooms).enter(story.CHAPTERS[0].name)
    stack = title.stack
    screens.shop(stack.top)
    press(stack, "escape")
    assert len(stack) == 3
    press(stack, "p")
    assert len(stack) == 2
    stack.reset(screens.ending(Run(), 0))
    press(stack, "escape")
    assert hv.ui.find(stack.top, "again")


def test_the_fight_with_the_queen_goes_on_from_a_save(tmp_path):
    title, other = emberdeep.build(), emberdeep.build()
    title.resource(hv.Rooms).enter(story.CHAPTERS[-1].name)
    scene = title.stack.top
    hear_out(scene)
    play_script(scene, {0: "+space", 270: "e -space"}, steps=280)
    assert scene.query(hv.Orbit)
    scene.resource(hv.Rooms).save(tmp_path / "save.json", thumbnail=False)
    other.resource(hv.Rooms).load(tmp_path / "save.json")
    for each in (scene, other.stack.top):
        each.step(200)
    assert other.stack.top.state_hash() == scene.state_hash()


@pytest.mark.parametrize("number", range(len(story.CHAPTERS)))
def test_a_cave_s_picture_follows_its_plan(number):
    plan = np.array([list(row) for row in (ART / f"cave{number}.txt").read_text("utf-8").split()])
    with Image.open(ART / f"cave{number}.png") as picture:
        solid = np.asarray(picture)[CELL // 2 :: CELL, CELL // 2 :: CELL, 3] >= 128
    assert (solid == np.isin(plan, list("X#*hg"))).all(), "run scripts/art/draw_emberdeep.py"


def test_a_mole_that_faints_alone_starts_again_with_half_its_gems():
    scene = new_game()
    run, (mole, hero) = scene.resource(Run), next(scene.query(Hero))
    play_script(scene, {0: "+d", 20: "-d"}, steps=30)
    run.gems, hero.hearts = 9, 1
    foes.add(scene, "mite", place(scene, mole) + 30)
    step_until(scene, lambda: run.faints)
    assert (run.gems, hero.hearts) == (4, 5)
    assert abs(place(scene, mole) - scene.resource(Cave).start) < 5


def test_a_mole_gets_up_while_its_friend_stands():
    scene = new_game(players=2)
    mole, hero = next(scene.query(Hero))
    hero.hearts = 1
    heroes.hurt(scene, mole, 0j)
    assert len(standing(scene)) == 1
    step_until(scene, lambda: len(standing(scene)) == 2)
    assert not scene.resource(Run).faints


def test_a_bomb_breaks_a_crystal_into_pieces():
    scene, broken = new_game(), []
    crystal = foes.add(scene, "crystal", scene.resource(Cave).start + 100)
    scene.on(hv.Broken, broken.append)
    play_script(scene, {0: "e"}, steps=45)
    assert not scene.has(crystal, Thing)
    assert [len(event.pieces) >= 5 for event in broken] == [True]


def test_the_shop_sells_only_what_can_be_paid_for():
    scene = new_game()
    run = scene.resource(Run)
    run.gems = 44
    screens.shop(scene)
    scene.stack.step()
    press(scene.stack, "enter")
    assert (run.gems, run.bought) == (14, ["Forked spark"])
    press(scene.stack, "enter")
    assert (run.gems, scene.stack.top.resource(Cave).number) == (14, 1)


WATCHER = """
import ecs_hyperview as hv
from ecs_hyperview.demos.emberdeep import build

def watch(scene):
    scene.add_system(lambda _: "dig.wav" in scene.audio.played and scene.stop())
    for talk, _ in scene.query(hv.Sequence):
        hv.skip(scene, talk)
        print("in the cave")

title = build()
title.stack.use(watch)
title.run()
print("dug:", "dig.wav" in title.stack.top.audio.played)
"""


def test_real_keys_start_the_game_and_dig():
    with virtual_display() as screen:
        game = screen.start(["-c", WATCHER])
        screen.window("Emberdeep")
        screen.key("Return")
        assert "in the cave\n" in game.stdout
        screen.xdotool("keydown", "Down")
        assert "dug: True" in game.communicate(timeout=PATIENCE_SECONDS)[0]

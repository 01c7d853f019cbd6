"""Plays the game without a window: python -m pytest"""

from pathlib import Path

import pytest
from game import Coin, Game, Player, Rock, build, title

import ecs_hyperview as hv
from ecs_hyperview.testing import check_game, play_script


@pytest.fixture(autouse=True)
def private_folder(tmp_path, monkeypatch):
    """Keeps the tests away from your own options."""
    monkeypatch.setenv("HYPERVIEW_PLAYER_FOLDER", str(tmp_path))


def find(scene, tag):
    """The Gob of the first entity that has this tag."""
    _entity, gob, _tag = next(scene.query(hv.Gob, tag))
    return gob


def test_the_arrow_keys_move_the_ship():
    scene = build()
    scene.input.press("right")
    scene.step(10)
    _entity, gob, player = next(scene.query(hv.Gob, Player))
    assert gob.x == pytest.approx(400 + 10 * player.speed)


def test_flying_into_a_coin_collects_it():
    scene = build()
    coin = find(scene, Coin)
    coin.x, coin.y = 460, 300
    scene.input.press("right")
    scene.step(10)
    assert scene.resource(Game).coins >= 1


def test_a_rock_ends_the_game():
    scene = build()
    rock = find(scene, Rock)
    rock.x, rock.y = 400, 300
    scene.step()
    assert scene.resource(Game).ending.startswith("Game over")


def test_play_starts_the_game_and_escape_pauses_it():
    scene = title()
    play_script(scene, {0: "enter", 5: "escape"}, steps=10)
    game, _menu = scene.stack
    assert game.steps == 5
    play_script(scene, {0: "escape"})
    assert scene.stack.top is game


def test_each_play_is_another_game():
    first, second = title(1), title(2)
    for scene in (first, second):
        play_script(scene, {0: "enter"}, steps=3)
    assert find(first.stack.top, Coin).x != find(second.stack.top, Coin).x


def test_the_pause_key_also_resumes():
    scene = build()
    play_script(scene, {0: "p"}, steps=3)
    assert len(scene.stack) == 2
    play_script(scene, {0: "p"}, steps=3)
    assert len(scene.stack) == 1


def test_the_game_can_be_saved_rewound_and_played_online():
    check_game(Path(__file__).with_name("game.py"))

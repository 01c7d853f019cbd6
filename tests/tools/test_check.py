"""`hyperview check` on small games, each sound or with one fault."""

import textwrap
from pathlib import Path

import pytest

from ecs_hyperview.testing import check_game
from ecs_hyperview.tools.cli.commands.demo import demo_files, list_demos
from ecs_hyperview.tools.cli.main import main

HEAD = """\
import cmath, datetime, functools, itertools, math, random, time, uuid
from dataclasses import dataclass, field
import numpy as np
import ecs_hyperview as hv

@dataclass
class Game:
    value: object = 0

scene = hv.Scene()
scene.register(Game)
game, gob = scene.add_resource(Game()), hv.Gob(hv.box(8, 8), 100, 100)
hero = scene.spawn(gob)
"""


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Checks a game made of `setup` and a system, and returns the status and the lines printed."""
    monkeypatch.chdir(tmp_path)

    def check(system="pass", setup="", *flags):
        body = textwrap.indent(textwrap.dedent(system), "    ")
        parts = [HEAD, textwrap.dedent(setup), "@scene.add_system\ndef play(world):", body]
        Path("game.py").write_text("\n".join([*parts, "scene.run()\n"]))
        status = main(["check", "game.py", *(flags or ["--steps", "45"])])
        return status, capsys.readouterr().out.splitlines()

    return check


def assert_one_fault(result, *words, file="game.py"):
    """The fault is on the line that is marked "# here"."""
    status, (*faults, summary) = result
    line = Path(file).read_text().partition("# here")[0].count("\n") + 1
    assert (status, len(faults)) == (1, 1), faults
    assert faults[0].startswith(f"{file}:{line}: "), faults
    assert all(word in faults[0] for word in words), faults
    assert summary.startswith("Found 1 fault in")


@pytest.mark.parametrize(
    ("value", "remedy"),
    [
        ("math.sin(world.steps)", "hv.math.sin"),
        ("float(np.arctan2([world.steps], 2)[0])", "hv.math.atan2"),
        ("9 * (math.dist((0, 0), (world.steps, 1)) > 20)", "hv.math.hypot"),
        ("math.acos(0.3)", "hv.math.atan2(math.sqrt(1 - x * x), x)"),
        ("cmath.polar(1 + 2j)[1]", "hv.math.phase"),
        ("0.99**world.steps", "hv.math.pow"),
        ("abs(complex(world.steps, 1))", "hv.math.length"),
        ("max(map(abs, [1 + 1j]))", "hv.math.length"),
        ("float((np.array([1 + 2j]) * (0.3 + 1j)).real[0])", "hv.math.multiply"),
        ("float(np.ones(3) @ np.ones(3))", "sum"),
        ("sum([0.1] * 10)", "math.fsum"),
        ("random.Random(world.steps).gauss(0, 1)", "scene.random"),
        ("time.time() % 100", "scene.steps"),
        ("datetime.datetime.now().second", "scene.steps"),
        ("random.uniform(0, 9)", "scene.random"),
        ("float(np.random.rand())", "scene.random"),
        ("random.Random().random()", "seed"),
        ("uuid.uuid4().int % 99", "scene.random"),
        ("hash('name') % 99", "crc32"),
        ("[len(word) for word in {'a', 'bb'}][0]", "sorted"),
        ("len(world.random.choice(list({'a', 'bb'})))", "sorted"),
        ("len(set(['a', 'bb']).pop())", "sorted"),
    ],
)
def test_a_value_that_varies_is_named_where_it_reaches_the_state(check, value, remedy):
    assert_one_fault(check(f"gob.x = {value}  # here", "", "--steps", "25"), remedy)
    assert check(f"print({value})", "", "--steps", "2")[0] == 0


@pytest.mark.parametrize(
    ("setup", "system", "name"),
    [
        ("score = 0", "global score\nscore += 1  # here", "global `score`"),
        ("over = False", "global over\nif world.steps == 25: over = True  # here", "`over`"),
        ("trail = []", "trail.append(gob.x)  # here", "`trail`"),
        ("stats = {'hits': 0}", "stats['hits'] += 1  # here", "`stats`"),
        ("numbers = itertools.count()", "gob.x = next(numbers)  # here", "`numbers`"),
        ("dice = random.Random(1)", "gob.x = dice.random()  # here", "`dice`"),
        (
            "seen = set()",
            "gob.x += world.steps // 9 not in seen\nseen.add(world.steps // 9)  # here",
            "`seen`",
        ),
        (
            """
            def count_jumps():
                jumps = 0
                @scene.on_press("space")
                def jump():
                    nonlocal jumps
                    jumps += 1  # here
            count_jumps()
            """,
            "pass",
            "variable `jumps`",
        ),
        (
            """
            class Spawner(hv.System):
                wait = 0
                def process(self):
                    self.wait += 1  # here
            class Wave(hv.System):
                def __init__(self):
                    self.size = 3
                def process(self):
                    pass
            scene.add_system(Spawner()), scene.add_system(Wave())
            """,
            "pass",
            "`Spawner.wait`",
        ),
    ],
)
def test_state_outside_the_scene_is_named(check, setup, system, name):
    assert_one_fault(check(system, setup, "--steps", "120"), name, "leaves it out")


@pytest.mark.parametrize(
    ("setup", "system", "word"),
    [
        ("", "game.value = iter(())  # here", "Game.value"),
        ("scene.after(9, lambda: None)  # here", "pass", "lambda"),
        ("def ring(): pass  # here\nscene.after(9, ring)", "pass", "register(ring)"),
    ],
)
def test_an_unsaveable_value_is_named(check, setup, system, word):
    assert_one_fault(check(system, setup), "a save would fail", word)


@pytest.mark.parametrize(
    ("setup", "system"),
    [
        ("", "gob.x = hv.math.sin(world.steps) + world.random.gauss(0, 1) + math.sqrt(2) + 2**-3"),
        ("", "game.value += 1\ngob.x += 3 * scene.input.axis('left', 'right')"),
        ("cache = {}", "gob.x = cache.setdefault(world.steps, world.steps * 2)"),
        ("square = functools.cache(lambda n: n * n)", "gob.x = square(world.steps)"),
        ("", "global rows\nrows = world.query(hv.Gob)"),
        ("class Size(__import__('typing').NamedTuple): width: int", "pass"),
        ("", "global scratch\nscratch = gob.x + 1\ngob.x = scratch"),
        ("", "for word in {'a', 'bb'}: game.value += len(word)"),
        ("", "gob.x = len(sorted({'a', 'bb'})[0]) + max({1, 2}) + sum([0.5, 0.25])"),
        ("random.seed(4)\ngob.x = random.random()", "pass"),
        ("gob.x = random.Random(4).random()", "print(time.perf_counter())"),
        ("", "scene.resource(hv.Canvas).circle(50 + 9 * math.sin(time.time()), 50, 4, 'red')"),
        ("scene.spawn(hv.Gob(hv.box(9, 9)), hv.Physics(spin=0.1), hv.RigidBody())", "pass"),
    ],
)
def test_a_sound_game_raises_no_alarm(check, setup, system):
    status, lines = check(system, setup)
    assert (status, len(lines)) == (0, 1), lines
    assert "45 steps of random input, the game can be saved" in lines[0]


def test_a_fault_is_found_while_the_game_is_built_and_in_another_module(check):
    Path("hills.py").write_text("from math import cos as wave\nHEIGHT = wave(2)  # here\n")
    assert_one_fault(check(setup="import hills\ngob.y = hills.HEIGHT"), "wave(2)", file="hills.py")


def test_a_game_with_rigid_bodies_is_still_checked(check):
    setup = "n = 0\nscene.add(hero, hv.Physics(spin=0.1), hv.RigidBody())"
    assert_one_fault(check("global n\nn += 1  # here", setup), "`n`")
    assert_one_fault(check("game.value = math.exp(0.5)  # here", setup), "math.exp")


def test_a_crash_is_a_fault(check):
    assert_one_fault(check("1 / (20 - world.steps)  # here"), "ZeroDivisionError")


def test_what_varies_for_no_known_reason_is_still_a_fault(check):
    status, lines = check("gob.x = functools.partial(random.SystemRandom().random)()")
    assert status == 1
    assert lines[0].startswith("game.py: two runs on the same input differ by step 5")


def test_the_pilot_plays_and_may_keep_state_of_its_own(check):
    pilot = """
    def pilot(scene):
        turns = []
        @scene.add_system
        def act(_):
            turns.append(1)
            if len(turns) == 9:
                scene.input.type_text("x")
    """
    system = "if scene.input.text: gob.x = math.tan(1)  # here"
    assert check(system)[0] == 0
    assert_one_fault(check(system, pilot), "math.tan")


def test_a_replay_supplies_the_input(check):
    system = "if scene.input.text: gob.x = math.tan(1)  # here"
    check(system, "scene.input.type_text('x')")
    main(["run", "game.py", "--steps", "9", "--save-replay", "run.replay"])
    status, lines = check(system, "", "--replay", "run.replay")
    assert_one_fault((status, lines[-2:]), "math.tan")
    assert "9 steps of the replay's input" in lines[-1]


def test_the_check_writes_none_of_the_games_files(check):
    assert check("if world.steps == 5: scene.save('auto.save')")[0] == 0
    assert [path.name for path in Path().iterdir()] == ["game.py"]


def test_a_script_that_plays_nothing_is_a_mistake(tmp_path, capsys):
    (tmp_path / "game.py").write_text("pass")
    assert main(["check", str(tmp_path)]) == 2
    assert "played no scene" in capsys.readouterr().err


def test_check_game_fails_a_test_with_the_findings(check):
    check("gob.x = math.sin(1)")
    with pytest.raises(AssertionError, match=r"game.py:\d+: `math.sin\(1\)` rounds differently"):
        check_game("game.py", steps=5)


@pytest.mark.slow
@pytest.mark.parametrize("name", list_demos())
def test_no_demo_raises_an_alarm(name):
    file = demo_files()[name]
    check_game(file.with_name("__main__.py") if file.stem == "__init__" else file, steps=100)

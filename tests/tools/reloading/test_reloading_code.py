"""Edits of a game's code, while it runs."""

import pytest

import ecs_hyperview as hv
from ecs_hyperview.systems.labels import Bindings
from ecs_hyperview.tools.reloading import recent_past

PLAIN = """
    import ecs_hyperview as hv
    SPEED = 1
    score = 0
    scene = hv.Scene()
    gob = hv.Gob(hv.box(4, 4), 0, 50)
    hero = scene.spawn(gob)

    @scene.add_system
    def walk(world):
        global score
        score += 1
        scene.get(hero, hv.Gob).x += SPEED

    scene.run()
"""
BUILT = """
    from dataclasses import dataclass
    import ecs_hyperview as hv

    @dataclass
    class Tank:
        fuel: float = 100
        burn: float = 1

    def build():
        scene = hv.Scene()
        log, pace = [], 2
        scene.log = log
        hero = scene.spawn(hv.Gob(None, 10, 20), Tank())

        @scene.add_system
        def fly(world):
            scene.get(hero, hv.Gob).x += pace
            for _, tank in world.query(Tank):
                tank.fuel -= tank.burn

        @scene.on_press("space")
        def arm():
            word = "old"
            scene.after(0.5, lambda: log.append(word + "!"))

        return scene
"""


def test_a_plain_script_gets_new_code_and_constants_and_keeps_its_variables(watch):
    game = watch(PLAIN)
    game.play(10)
    game.edit("SPEED = 1", "SPEED = 3", "score += 1", "score += 100")
    game.play(10)
    assert (game.main.gob.x, game.main.score) == (10 + 30, 10 + 1000)
    assert game.main.scene is game.scene
    assert game.scene.get(1, hv.Gob) is game.main.gob


@pytest.mark.parametrize("game_text", [PLAIN, BUILT])
def test_an_edit_of_a_comment_changes_no_state(watch, game_text):
    game = watch(game_text)
    game.play(10)
    before = game.stack.snapshot()
    game.edit("import ecs", "# A note.\n\nimport ecs")
    assert hv.first_difference(before, game.stack.snapshot()) is None


def test_a_value_of_the_build_reaches_only_what_play_has_left_alone(watch):
    game = watch(BUILT)
    game.play(5)
    game.edit("None, 10, 20", "None, 500, 70", "pace = [], 2", "pace = [], 7")
    game.play(1)
    gob = game.scene.get(1, hv.Gob)
    assert (gob.x, gob.y) == (10 + 5 * 2 + 7, 70)


def test_a_new_default_reaches_built_and_spawned_entities_but_no_other_value(watch):
    game = watch(BUILT.replace("return scene", "scene.spawn(Tank(burn=1.0)); return scene"))
    tank = game.main.Tank
    game.play(1)
    game.scene.spawn(tank()), game.scene.spawn(tank(burn=9))
    game.edit("burn: float = 1", "burn: float = 5")
    assert [it.burn for _, it in game.scene.query(tank)] == [5, 1, 5, 9]


def test_a_spawn_before_the_hero_leaves_the_variables_right(watch):
    game = watch(BUILT)
    game.play(5)
    game.edit(
        "    hero =",
        "    pet = scene.spawn(hv.Gob(hv.disc(3), 300, 300))\n    hero =",
        "+= pace",
        "+= pace\n        scene.get(pet, hv.Gob).y += 1",
    )
    game.play(5)
    assert [(e, it.x, it.y) for e, it in game.scene.query(hv.Gob)] == [(1, 30, 20), (2, 300, 305)]
    game.edit("    pet = scene.spawn(hv.Gob(hv.disc(3), 300, 300))\n", "    pet = 1\n")
    assert not game.scene.alive(2)


def test_a_waiting_timer_runs_the_new_body_of_its_closure(watch):
    game = watch(BUILT)
    game.tap("space")
    game.edit('word + "!"', 'word + "?" * pace')
    game.play(40)
    assert game.scene.log == ["old??"]


def test_systems_and_handlers_come_and_go_in_their_order(watch):
    game = watch(BUILT)
    game.play(5)
    first = (
        "@scene.add_system\n    def first(world):\n        log.append(world.get(hero, hv.Gob).x)"
    )
    game.edit("@scene.add_system", first + "\n    @scene.add_system", '"space"', '"enter"')
    game.tap("space")
    assert game.scene.log == [20, 22]
    game.edit(first, "")
    game.tap("enter")
    game.play(40)
    assert game.scene.log == [20, 22, "old!"]


@pytest.mark.parametrize(
    "marks", ["@dataclass", "@dataclass(slots=True)", "@hv.component\n@dataclass(slots=True)"]
)
def test_a_class_gains_and_loses_fields(watch, marks):
    text = BUILT.replace("@dataclass", marks.replace("\n", "\n    "))
    text = text.replace("burn: float", "burn: NotNegative")
    game = watch("\n    from ecs_hyperview.components.rules import NotNegative" + text)
    game.play(10)
    game.edit(
        "burn: NotNegative = 1", "leak: int = 3", "-= tank.burn", "-= tank.leak; tank.leak += 1"
    )
    game.scene.spawn(game.main.Tank(50))
    game.play(1)
    snapshot = game.stack.snapshot()
    game.play(3)
    game.stack.restore(snapshot)
    tanks = [repr(it) for _, it in game.scene.query(game.main.Tank)]
    assert tanks == ["Tank(fuel=87, leak=4)", "Tank(fuel=47, leak=4)"]


def test_methods_enums_and_classes_inside_build(watch):
    game = watch("""
        import enum
        from dataclasses import dataclass
        import ecs_hyperview as hv

        class Mood(enum.Enum):
            CALM = 1

        class Counter(hv.System):
            def __init__(self):
                super().__init__()
                self.total, self.stride = 0, 1
            def process(self):
                self.total += self.stride

        def build():
            @dataclass
            class Pet:
                mood: Mood = Mood.CALM
            scene = hv.Scene()
            scene.counter = scene.add_system(Counter())
            scene.spawn(Pet())
            scene.add_system(lambda world: setattr(scene, "pets", list(world.query(Pet))))
            return scene
    """)
    game.play(3)
    game.edit(
        *("CALM = 1", "CALM = 1\n    WILD = 2", "0, 1", "0, 10", "+= self", "+= 2 * self"),
        *("Mood.CALM", "Mood.WILD\n        age: int = 4"),
    )
    game.play(1)
    ((_, pet),) = game.scene.pets
    assert (game.scene.counter.total, pet.mood, pet.age) == (23, game.main.Mood(2), 4)


def test_other_modules_reload_and_keep_what_play_put_in_them(watch):
    game = watch(
        """
        import ecs_hyperview as hv
        from rules import bag, STRIDE, gain
        def build():
            scene = hv.Scene()
            scene.add_system(lambda world: bag.append(gain() * STRIDE))
            return scene
        """,
        rules="bag = []\nSTRIDE = 1\ndef gain(by=2):\n    return by\n",
    )
    game.play(1)
    game.edit("STRIDE = 1", "STRIDE = 10", "by=2", "by=3", name="rules.py")
    game.play(1)
    assert game.main.bag == [2, 30]


def test_a_syntax_error_pauses_until_it_is_mended(watch):
    game = watch(PLAIN)
    game.play(4)
    game.edit("SPEED = 1", "SPEED = = 2", fails=True)
    game.play(5, fails=True)
    assert "game.py, line 3" in game.watcher.error
    assert game.main.gob.x == 4
    game.edit("= = 2", "= 2")
    game.play(1)
    assert game.main.gob.x == 6


def test_an_exception_in_loading_leaves_the_variables_alone(watch):
    game = watch(PLAIN)
    game.play(4)
    game.edit("scene.run()", "1 / 0\nscene.run()", fails=True)
    assert "ZeroDivisionError" in game.watcher.error
    assert game.main.scene is game.scene
    assert game.main.score == 4
    game.edit("1 / 0\n", "")
    game.play(1)
    assert game.main.gob.x == 5


@pytest.mark.parametrize("budget", [0, 1])
def test_a_step_that_raises_is_taken_back_with_its_input(watch, monkeypatch, budget):
    monkeypatch.setattr(recent_past, "MOMENT_BUDGET_SECONDS", budget)
    game = watch(PLAIN.replace("+= SPEED", "+= SPEED\n        if world.input.pressed('a'): oops"))
    game.play(4)
    game.scene.input.press("a")
    game.play(3, fails=True)
    assert "in walk" in game.watcher.error
    assert "oops" in game.watcher.error
    assert (game.main.gob.x, game.main.score, game.session.recording.steps) == (4, 4, 4)
    game.edit("oops", "gob.y = 0")
    game.play(1)
    assert (game.main.gob.x, game.main.gob.y) == (5, 0)


def test_saving_by_renaming_or_in_parts_reloads_once(watch, capsys):
    game = watch(PLAIN)
    path = game.folder / "game.py"
    text = path.read_text()
    path.rename(game.folder / "game.py~")
    game.wait()
    game.write("game.py", "")
    game.wait()
    game.write("game.py", text[:60])
    game.wait(0.05)
    game.write("game.py", text.replace("SPEED = 1", "SPEED = 5"))
    game.wait()
    game.play(1)
    assert game.main.gob.x == 5
    assert capsys.readouterr().err == f"hyperview: reloaded {path}\n"


def test_a_rewind_keeps_the_edited_values(watch):
    game = watch(BUILT)
    game.play(20)
    game.edit("None, 10, 20", "None, 10, 70")
    game.play(1)
    for _ in range(8):
        game.controls.key("f8", True), game.controls.key("f8", False)
        game.wait(0.05)
    assert game.scene.steps < 20
    assert game.scene.get(1, hv.Gob).y == 70


def test_a_retake_has_the_edited_constants_and_ends_with_the_keys_as_they_are(watch):
    game = watch(PLAIN.replace("+= SPEED", "+= SPEED * world.input.held('d')"))
    game.scene.input.press("d")
    game.play(20)
    game.scene.input.release("d")
    game.play(5)
    game.scene.input.press("d")
    game.play(10)
    game.scene.input.release("d")
    game.edit("SPEED = 1", "SPEED = 4")
    game.retake()
    assert (game.main.gob.x, game.main.score, game.session.recording.steps) == (120, 35, 35)
    game.controls.key("f5", True)
    game.play(5)
    assert (game.main.gob.x, game.main.score) == (120, 40)


def test_a_remembered_room_gets_the_edits_made_while_it_lay_empty(watch):
    game = watch("""
        from dataclasses import dataclass
        import ecs_hyperview as hv

        @dataclass
        class Chest:
            gold: int = 5
            lid: str = "shut"

        def hall():
            scene = hv.Scene()
            scene.register(Chest)
            chest = scene.spawn(hv.Gob(None, 0, 10), Chest())

            @scene.add_system
            def slide(world):
                world.get(chest, hv.Gob).x += 1

            return scene

        def build():
            scene = hv.Scene()
            hv.Rooms(scene, {"hall": hall, "yard": hv.Scene})
            return scene
    """)
    rooms = game.scene.resource(hv.Rooms)
    for room in ("hall", "yard"):
        rooms.enter(room)
        game.play(3)
    game.edit(
        *("0, 10", "0, 40", 'lid: str = "shut"', "key: int = 2"),
        *("    chest =", "    scene.spawn(hv.Gob(hv.disc(2), 99, 99))\n    chest ="),
    )
    rooms.enter("hall")
    game.play(2)
    assert [(it.x, it.y) for _, it in game.scene.query(hv.Gob)] == [(5, 40), (99, 99)]
    assert vars(game.scene.get(1, game.main.Chest)) == {"gold": 5, "key": 2}


def test_a_function_that_play_has_already_called_is_not_felt_twice(watch):
    game = watch("""
        import ecs_hyperview as hv
        visits = 0
        seen = []

        def level():
            global visits
            visits += 1
            seen.append(visits)
            return hv.Scene()

        scene = hv.Scene()
        scene.on_press("space", lambda: scene.stack.push(level()))
        scene.run()
    """)
    game.tap("space")
    game.edit("import ecs", "\nimport ecs")
    assert (game.main.visits, game.main.seen, len(game.stack)) == (1, [1], 2)


def test_a_subclass_of_scene_that_was_made_in_play_gains_attributes_and_labels(watch):
    game = watch("""
        import ecs_hyperview as hv

        class Level(hv.Scene):
            def __init__(self, number):
                super().__init__()
                self.pace, self.total = number, 0
                self.add_system(self.count)

            def count(self, world):
                self.total += self.pace

        scene = hv.Scene()
        scene.on_press("space", lambda: scene.stack.replace(Level(2)))
        scene.run()
    """)
    game.tap("space")
    game.edit(
        *("= number, 0", "= 5 * number, 0\n        self.bonus = 100"),
        *("+= self.pace", "+= self.pace + self.bonus"),
        *(
            "self.add_system(",
            "self.label(lambda: f'{self.total}', 0, 0)\n        self.add_system(",
        ),
    )
    game.play(1)
    assert game.scene.total == 2 + 110
    assert [it() for _, it in game.scene.resource(Bindings).of_kind(hv.Text)] == ["112"]


def test_new_bodies_children_bindings_and_settings_take_part(watch):
    game = watch("""
        import math
        import ecs_hyperview as hv
        scene = hv.Scene()
        ball = scene.spawn(hv.Gob(hv.box(10, 10), 50, 0), hv.Physics(restitution=0))
        hits = []
        scene.run()
    """)
    game.play(3)
    game.edit(
        *("hv.Scene()", "hv.Scene(gravity=(0, 0.5))"),
        "scene.run()",
        "floor = scene.spawn(hv.Gob(hv.box(99, 10), 50, 100), hv.Physics(mass=math.inf))\n"
        "hat = scene.spawn(hv.Gob(hv.box(2, 2)), hv.Parent(ball, y=-8))\n"
        "scene.on_collision(hv.Physics, hv.Physics, lambda hit: hits.append({hit.a, hit.b}))\n"
        "scene.input.bind('duck', 'x')\n"
        "scene.run()",
    )
    game.scene.input.press("x")
    game.play(90)
    assert game.scene.get(game.main.hat, hv.Gob).y == pytest.approx(100 - 10 - 8, abs=0.5)
    assert game.main.hits[0] == {game.main.ball, game.main.floor}
    assert game.scene.input.held("duck")


def test_watching_and_reloading_leave_rigid_bodies_exactly_on_their_course(watch):
    game = watch("""
        import math
        import ecs_hyperview as hv

        def menu(game):
            game.stack.push(scene := hv.Scene(), overlay=True)
            scene.on_press("b", scene.stack.pop)

        def build():
            scene = hv.Scene(gravity=(0, 0.3))
            scene.spawn(hv.Gob(hv.box(400, 10), 200, 200), hv.Physics(mass=math.inf))
            for n in range(12):
                gob = hv.Gob(hv.box(20, 20), 200 + 3 * n, 180 - 22 * n)
                scene.spawn(gob, hv.Physics(), hv.RigidBody())
            scene.on_press("a", lambda: menu(scene))
            return scene
    """)
    game.play(40)
    game.tap("a")
    game.edit("import math", "import math  # For inf.")
    game.tap("b")
    game.play(60)
    plain = game.main.build()
    plain.step(game.scene.steps)
    assert hv.first_difference(plain.snapshot(), game.scene.snapshot()) is None

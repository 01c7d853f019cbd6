"""Whatever the inspector changes, a replay repeats, hash for hash."""

import json
from dataclasses import dataclass, field
from enum import Enum
from types import SimpleNamespace

import pytest

import ecs_hyperview as hv
from ecs_hyperview.app.edits.applying import EditError, apply_edit
from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.playback import Playback, ReplayDiffersError
from ecs_hyperview.app.replay import decode, encode
from ecs_hyperview.app.session import Session
from ecs_hyperview.app.stack import layers_of
from ecs_hyperview.components.rules import Share
from ecs_hyperview.tools.inspector.classes import addable_classes, draft_of
from ecs_hyperview.tools.inspector.console import PythonConsole
from ecs_hyperview.tools.inspector.editor import Editor
from ecs_hyperview.tools.inspector.picking import MousePicker
from ecs_hyperview.tools.time_controls import TimeControls
from ecs_hyperview.tools.workbench import Workbench

PREFABS = """\
[crate]  # Heavy.
Gob = { image = { box = [20, 20, "tan"] } }
Physics = { mass = 4 }

[crate.children.lid]
Gob = { image = { box = [20, 2, "red"] } }
Parent = { y = -40 }
"""


class Mood(Enum):
    CALM = 1
    ANGRY = 2


@dataclass
class Goblin:
    """Neither registered nor marked."""

    mood: Mood = Mood.CALM
    courage: Share = 0.5
    loot: list[int] = field(default_factory=lambda: [1, 2])


@dataclass
class Score:
    points: int = 0


class Run:
    def __init__(self, folder, playback=None):
        self.folder = folder
        launch = Launch(save_replay=folder / "run.json", playback=playback)
        with launched(launch):
            self.scene = scene = hv.Scene(assets=folder)
        self.score = score = scene.add_resource(Score())
        scene.load_prefabs("things.toml")
        scene.spawn(hv.Gob(hv.box(20, 20), 100, 100), hv.Physics(vx=1), Goblin())
        scene.every(0.05, lambda: setattr(score, "points", score.points + 1))
        self.session = Session(layers_of(scene), launch)
        self.session.begin()
        self.editor = Editor(self.session)
        self.console = PythonConsole(self.editor)

    def step(self, count=3):
        self.session.take(count)

    def replayed(self, text=None):
        replay = decode(json.loads(text or encode(self.session.recording)))
        again = Run(self.folder, Playback(replay))
        again.step(replay.steps)
        assert again.session.playback.hashes_checked == replay.steps + 1
        assert again.scene.state_hash() == self.scene.state_hash()
        return again


@pytest.fixture
def run(tmp_path):
    (tmp_path / "things.toml").write_text(PREFABS)
    return Run(tmp_path)


def test_each_kind_of_edit_is_replayed(run):
    editor = run.editor
    editor.set(1, "hv.Physics", ["vx"], 2.0)  # Before the first step.
    run.step()
    editor.set(1, "Goblin", ["mood"], Mood.ANGRY)
    editor.set(1, "Goblin", ["loot", 1], 7)
    editor.set(None, "Score", ["points"], 100)
    editor.set(None, "hv.Settings", ["gravity"], (0, 0.5))
    editor.set(None, "hv.Camera", ["zoom"], 2.0)
    editor.add(1, hv.Lifetime(9))
    crate, other = (editor.spawn("things.toml", "crate", x, 300) for x in (300, 500))
    run.step()
    editor.despawn(other)
    editor.remove(crate, hv.Physics)
    run.step()
    scene = run.replayed().scene
    assert scene.get(1, hv.Gob).x == pytest.approx(100 + 9 * 2)
    assert scene.get(1, Goblin) == Goblin(Mood.ANGRY, 0.5, [1, 7])
    assert (scene.resource(Score).points, scene.gravity, scene.camera.zoom) == (102, (0, 0.5), 2)
    assert (scene.alive(other), scene.has(crate, hv.Physics)) == (False, False)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ((1, "Goblin", ["courage"], 2), "Goblin.courage is 2; it must be a number from 0 to 1"),
        ((1, "hv.Physics", ["mass"], -1), "Physics.mass is -1"),
        ((1, "hv.Gob", ["image"], "nowhere.png"), "nowhere.png"),
        ((None, "hv.Camera", ["zoom"], 0), "zoom"),
        ((1, "Goblin", ["__class__"], 1), "no field"),
        ((None, "hv.Camera", ["_world", "steps"], 1), "no field"),
        ((None, "hv.Contacts", ["point"], 1), "no field"),
        ((1, "Goblin", ["loot"], print), "function"),
    ],
)
def test_a_bad_edit_changes_and_records_nothing(run, edit, cause):
    run.scene.camera  # noqa: B018
    before = run.scene.state_hash()
    with pytest.raises(EditError, match=cause):
        run.editor.set(*edit)
    assert (run.scene.state_hash(), run.session.recording.edits) == (before, {})


def test_a_console_line_is_recorded_as_what_it_changed(run):
    run.step()
    late = run.scene.get(1, Goblin)
    for line in [
        "for n in range(3):",
        "    crate = scene.spawn(hv.Gob(hv.disc(4), scene.random.uniform(0, 99), 400), Goblin())",
        "",
        "scene.resource(Score).points = 6 * 7; scene.get(1, Goblin).loot.append('secret' < 'z')",
        "scene.despawn(crate)",
        "scene.load_prefabs('things.toml').spawn('crate', 300, 300)",
        "1 / 0",
    ]:
        run.console.enter(line)
    assert run.console.output[-1] == "ZeroDivisionError: division by zero"
    assert not [it for it in run.console.output if "replay" in it]
    run.step()
    assert run.scene.get(1, Goblin) is late
    assert (run.score.points, late.loot) == (43, [1, 2, True])
    assert len(run.replayed().scene.table(hv.Gob).entities) == 1 + 2 + 2
    text = encode(run.session.recording)
    assert not any(word in text for word in (b"secret", b"uniform", b"6 * 7"))


def test_a_line_that_only_looks_records_nothing(run):
    run.console.enter("scene.get(1, hv.Gob).x")
    run.console.enter("scene.raycast((0, 0), (200, 200)) and None")
    assert "100" in run.console.output[2]
    assert run.session.recording.edits == {}


@pytest.mark.parametrize(
    "line",
    [
        "scene.after(0.01, lambda: scene.despawn(1))",
        "scene.add_system(lambda world: world.despawn(1))",
        "scene.on_add(Goblin, print)",
        "scene.stack.push(hv.Scene())",
    ],
)
def test_a_line_that_would_put_code_in_the_replay_is_undone(run, line):
    run.step()
    run.console.enter(line)
    assert run.console.output[-1].startswith("undone")
    run.step()
    assert run.replayed().scene.alive(1)


def test_such_a_line_is_kept_if_no_replay_is_being_saved(run):
    run.session.launch.save_replay = None
    run.console.enter("scene.after(0.01, lambda: scene.despawn(1))")
    assert run.console.output[-1].startswith("kept")
    run.step()
    assert not run.scene.alive(1)


def test_an_edit_cannot_choose_the_arguments_of_an_unregistered_function(run):
    heard = []
    run.scene.after(1, lambda word: heard.append(word), "hello")
    run.console.enter("for _, it in scene.query(hv.Timer): it.args = it.args and ('bye',)")
    run.console.enter("")
    assert "not registered" in run.console.output[-1]
    timer = next(entity for entity, it in run.scene.query(hv.Timer) if it.args)
    with pytest.raises(EditError, match="no field"):
        apply_edit(run.scene, ["set", timer, "hv.Timer", ["args"], {"$tuple": ["bye"]}])
    run.step(70)
    assert heard == ["hello"]


def test_scrubbing_goes_both_ways_and_replays_among_edits(run):
    time = TimeControls(run.session, keep_history=True)
    time.history._budget_seconds = 1e9  # noqa: SLF001
    for _ in range(20):
        time.frame(1 / 60)
    places = []
    run.editor.set(1, "hv.Gob", ["y"], 555)
    for age in (5, 15, 10):
        time.seek(age)
        places.append(run.scene.get(1, hv.Gob).x)
    assert places == pytest.approx([105, 115, 110])
    run.editor.set(1, "hv.Physics", ["vx"], -1)
    time.paused = False
    time.frame(1 / 60)
    assert time.history.span == (1, 11)
    gob = run.replayed().scene.get(1, hv.Gob)
    assert (gob.x, gob.y) == pytest.approx((109, 100))


def test_a_drag_holds_what_was_clicked_and_a_click_moves_nothing(run):
    picker = MousePicker(run.editor)
    picker.press(105, 100)
    picker.drag(106, 100)
    picker.release()
    assert (run.scene.overlay.inspected, run.session.recording.edits) == (1, {})
    picker.placing = "things.toml", "crate"
    picker.press(300, 300)
    picker.placing = None
    run.step(1)
    picker.press(305, 260)  # The lid.
    picker.drag(355, 200)
    picker.release()
    run.step()
    lid = run.replayed().scene.get(run.scene.overlay.inspected, hv.Gob)
    assert (lid.x, lid.y) == (350, 200)


def test_a_tuned_value_goes_back_to_its_prefab(run):
    crate = run.editor.spawn("things.toml", "crate", 0, 0)
    run.editor.set(crate, "hv.Physics", ["mass"], 9)
    run.editor.write_back(crate, hv.Physics, "mass")
    assert (run.folder / "things.toml").read_text() == PREFABS.replace("mass = 4", "mass = 9")


def test_a_replay_takes_no_edits_and_reports_one_that_does_not_fit(run):
    run.editor.despawn(1)
    run.step()
    with pytest.raises(EditError, match="a replay is playing"):
        run.replayed().editor.despawn(2)
    text = encode(run.session.recording).replace(b'"despawn"', b'"exec"')
    with pytest.raises(ReplayDiffersError, match="edit after step 0"):
        run.replayed(text)


def test_the_games_classes_are_offered_with_ours(run):
    kinds = addable_classes(run.scene)
    assert {Goblin, hv.Physics, hv.Pickable} <= set(kinds)
    assert not {Score, Mood, hv.Collided} & set(kinds)
    assert [type(draft_of(kind)) for kind in kinds if kind.__module__.startswith("ecs_")]
    assert draft_of(Goblin) == Goblin()


def test_going_online_closes_the_inspector_and_refuses_edits(run):
    workbench = Workbench(run.session, None, TimeControls(run.session, keep_history=False))
    workbench.inspector = SimpleNamespace(hide=lambda: None)
    run.session.online = object()
    with workbench.frame():
        assert workbench.inspector is None
    with pytest.raises(EditError, match="online"):
        run.editor.despawn(1)

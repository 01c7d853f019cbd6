"""Edits of whole games: their stacked scenes, maps, prefabs, sounds and translations."""

import re
import shutil
import wave
from pathlib import Path

import pytest

import ecs_hyperview as hv
from ecs_hyperview import demos
from ecs_hyperview.app.replay import encode
from ecs_hyperview.systems.labels import shown
from ecs_hyperview.tools.cli.main import main
from tests.support.watching import watching

DEMOS = Path(demos.__path__[0])


@pytest.fixture
def platformer(watch, tmp_path):
    shutil.copytree(DEMOS / "assets", tmp_path / "assets")
    text = (DEMOS / "platformer.py").read_text("utf-8")
    game = watch(re.sub("from .* import pilot|pilot=pilot", "", text))
    game.tap("enter")
    game.play(30)
    return game


def hero_of(game):
    ((entity, gob, legs),) = game.scene.query(hv.Gob, hv.Character)
    return entity, gob, legs


def test_a_retake_shows_the_jump_before_and_after(platformer):
    game = platformer
    ground = hero_of(game)[1].y
    game.scene.input.press("space")
    game.play(40)
    game.scene.input.release("space")
    game.play(400)  # The author is in the editor.
    game.retake()
    paths = game.watcher.timeline.paths
    assert paths.before == paths.after
    for old, new in ((108, 60), (60, 80)):
        game.edit(f"jump_height={old}", f"jump_height={new}")
        heights = [ground - min(y for _, y in path) for path in (paths.before, paths.after)]
        assert heights == pytest.approx([108, new], abs=4)
    game.controls.key("f5", True)
    game.play(2)
    assert hero_of(game)[2].jump_height == 80
    assert not paths.after


def test_an_edited_map_keeps_the_hero_and_what_was_collected(platformer):
    game, thing = platformer, platformer.main.Thing
    coins = [e for e, it in game.scene.query(thing) if it.kind == "coin"]
    game.scene.despawn(coins[0])
    hero, gob, _ = hero_of(game)
    ground, (level,) = gob.y, hv.loaded_levels(game.scene)
    text = (game.folder / "assets/meadow.tmx").read_text("utf-8")
    coin = re.search(r'<object id="\d+"[^>]*"coin"[^>]*?(/>|>.*?</object>)', text, re.S)[0]
    extra = re.sub(r' x="[^"]*"', ' x="777"', re.sub(r'id="\d+"', 'id="999"', coin, count=1))
    game.edit(coin, extra + coin, name="assets/meadow.tmx")
    game.play(20)
    now = [e for e, it in game.scene.query(thing) if it.kind == "coin"]
    assert now[:-1] == coins[1:]
    assert game.scene.get(now[-1], hv.Gob).x == pytest.approx(777, abs=16)
    assert (hero_of(game)[0], gob.y) == (hero, ground)
    assert sum(it.kind == "coin" for it in level.objects) == len(coins) + 1
    game.scene.restore(bytes(game.scene.snapshot()))
    game.play(5)
    assert gob.y == ground


def test_a_plan_read_from_a_text_file_moves_the_walls(watch, tmp_path):
    (tmp_path / "plan.txt").write_text("...\n###\n...\n...\n")
    game = watch("""
        from pathlib import Path
        import ecs_hyperview as hv
        scene = hv.Scene(gravity=(0, 0.5))
        plan = Path(__file__).with_name("plan.txt").read_text().split()
        hv.build_level(scene, plan, {"#": hv.box(32, 32)}, solid="#")
        gob = hv.Gob(hv.box(10, 10), 48, 10)
        scene.spawn(gob, hv.Physics(restitution=0))
        scene.run()
    """)
    game.play(60)
    assert game.main.gob.y == pytest.approx(32 - 5, abs=0.5)
    game.edit("###\n...\n...", "...\n...\n###", name="plan.txt")
    game.play(60)
    assert game.main.gob.y == pytest.approx(96 - 5, abs=0.5)


def test_the_templates_game_and_its_pause_menu_are_both_edited(watch, tmp_path):
    main(["new", str(tmp_path)])
    game = watch()
    game.play(2)
    game.tap("enter")
    game.play(10)
    level = game.scene
    game.tap("p")
    before = game.stack.snapshot()
    game.edit("import random", "import random  # Chance.")
    assert hv.first_difference(before, game.stack.snapshot()) is None
    game.edit(
        "body.vx, body.vy = between(-2, 2), between(1, 2)",
        "body.vx, body.vy, body.spin = between(-2, 2), between(1, 2), 0.2",
        "GOAL = 10",
        "GOAL = 3",
        "Quit to title",
        "Give up",
        "scene.stack.reset(title(",
        "scene.stack.push(title(",
    )
    assert [it.spin for _, it, _ in level.query(hv.Physics, game.main.Rock)] == [0.2] * 4
    assert "Give up" in repr([game.scene.components(it) for it in game.scene.query().entities])
    for key in ("down", "down", "enter"):
        game.tap(key)
    assert len(game.stack) == 3


@pytest.mark.slow
def test_emberdeep_is_edited_in_a_cave_under_its_pause_menu(watch, tmp_path):
    shutil.copytree(DEMOS / "emberdeep", tmp_path / "deep")
    for path in (tmp_path / "deep").glob("*.py"):
        text = re.sub('from .* import pilot|, "pilot"', "", path.read_text("utf-8"))
        path.write_text(text.replace("ecs_hyperview.demos.emberdeep", "deep"), "utf-8")
    game = watch("from deep import build\nfrom deep.parts import Hero, Run")
    game.play(2)
    game.tap("enter")
    game.play(20)
    cave = game.scene
    cave.resource(game.main.Run).gems = 7
    game.tap("p")
    before = game.stack.snapshot()
    game.edit("import math", "import math  # Roots.", name="deep/heroes.py")
    assert hv.first_difference(before, game.stack.snapshot()) is None
    game.edit("hv.Light(330", "hv.Light(500", name="deep/heroes.py")
    game.edit("    fire_at:", "    luck: int = 3\n    fire_at:", name="deep/parts.py")
    game.tap("p")
    game.play(5)
    ((_, hero, lamp),) = cave.query(game.main.Hero, hv.Light)
    assert (game.scene, hero.luck, lamp.radius) == (cave, 3, 500)
    assert cave.resource(game.main.Run).gems == 7


def test_prefabs_sounds_and_translations_reload(watch, tmp_path):
    def beep(frames):
        with wave.open(str(tmp_path / "beep.wav"), "wb") as file:
            file.setparams((1, 2, 8000, frames, "NONE", ""))
            file.writeframes(b"\0\x10" * frames)

    beep(800)
    (tmp_path / "units.toml").write_text("[ant]\nHitPoints = { points = 10 }\n")
    (tmp_path / "locale").mkdir()
    (tmp_path / "locale/de.po").write_text('msgid "Play"\nmsgstr "Spiel"\n')
    game = watch("""
        import ecs_hyperview as hv
        scene = hv.Scene()
        units = scene.load_prefabs("units.toml")
        hv.set_language(scene, "de")
        scene.audio.preload("beep.wav")
        scene.run()
    """)
    game.play(20)
    ant = game.main.units.spawn("ant")
    beep(4000)
    game.edit("10", "25", name="units.toml")
    game.edit("Spiel", "Los", name="locale/de.po")

    assert game.scene.get(ant, hv.HitPoints).points == 25
    assert shown(game.scene, hv.tr("Play")) == "Los"
    assert game.scene.audio._sounds["beep.wav"].seconds == pytest.approx(0.5)  # noqa: SLF001


def test_the_tutorials_edits_recolour_the_bricks_that_are_left(watch):
    page = (Path(__file__).parents[3] / "docs/tutorial.md").read_text("utf-8")
    game = watch(re.findall(r"^```python\n(.*?)^```$", page, re.S | re.M)[3])
    game.play(150)
    game.edit('"tomato"', '"violet"', '"mediumseagreen"', '"tomato"', "float = 8", "float = 12")
    images = [gob.image for _, gob, _ in game.scene.query(hv.Gob, hv.HitPoints)]
    assert [images.count(hv.box(70, 24, it)) for it in ("violet", "tomato")] == [10, 9]
    assert [it.speed for _, it in game.scene.query(game.main.Paddle)] == [12]
    assert game.scene.resource(game.main.Game).score == 1


def test_saved_music_starts_again_at_its_volume(watch, tmp_path):
    shutil.copy(DEMOS / "assets/coin.wav", tmp_path / "tune.wav")
    game = watch("""
        import ecs_hyperview as hv
        scene = hv.Scene()
        old = scene.audio.play_music("tune.wav", volume=0.25)
        scene.run()
    """)
    game.wait()
    shutil.copy(DEMOS / "assets/boom.wav", tmp_path / "tune.wav")
    game.wait(0.6)
    new = game.scene.audio.music_voice
    assert (game.main.old.playing, new.playing, new.volume) == (False, True, 0.25)


@pytest.mark.parametrize(("change", "status"), [("vx = (player.speed)", 0), ("vx = 9", 1)])
def test_a_replay_that_spans_a_reload_matches_unless_the_game_changed(tmp_path, change, status):
    main(["new", str(tmp_path)])
    with watching(tmp_path) as game:
        path = game.session.launch.save_replay = tmp_path / "run.json"
        game.play(2)
        game.tap("enter")
        game.tap("right")
        game.tap("p")
        game.edit("vx = player.speed", change)
        game.tap("p")
        game.tap("down")
        path.write_bytes(encode(game.session.recording))
    assert main(["replay", str(path), str(tmp_path / "game.py"), "--no-window"]) == status

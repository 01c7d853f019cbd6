"""Sequences: their timing, and going on from a save at any point."""

import random
from dataclasses import dataclass, field

import pytest
from pytest import approx

import ecs_hyperview as hv


@dataclass
class Answered:
    choice: int


@dataclass
class Diary:
    lines: list = field(default_factory=list)


def note(world, what):
    world.resource(Diary).lines.append((what, world.steps + 1))


@pytest.fixture
def scene():
    with prepared() as scene:
        yield scene


def prepared():
    scene = hv.Scene()
    scene.register(Diary, Answered, note, branch)
    scene.add_resource(Diary())
    scene.spawn(hv.Gob())
    return scene


def say(scene, what, **options):
    return hv.Call(note, scene, what, **options)


def diary(scene):
    return scene.resource(Diary).lines


def move(x, seconds):
    return hv.Tween(1, end={"x": x}, seconds=seconds)


def branch(event):
    return [hv.Wait(0.1), move(500 * event.choice, 0.1)]


def test_each_step_follows_the_last_with_no_time_lost(scene):
    steps = [say(scene, "a"), hv.Wait(0.5), say(scene, "b"), move(60, 1), move(0, 0.5)]
    entity = hv.sequence(scene, *steps, say(scene, "c"), hv.Wait(0.25), say(scene, "d"))
    scene.on(hv.SequenceEnded, lambda event: note(scene, event.entity))
    scene.step(60)
    assert scene.get(1, hv.Gob).x == approx(30)
    scene.step(100)
    assert diary(scene) == [("a", 1), ("b", 30), ("c", 120), ("d", 135), (entity, 135)]
    assert len(scene) == 1


def test_a_repeat_does_not_drift(scene):
    hv.sequence(scene, hv.Repeat(hv.Wait(0.025), say(scene, "shot"), times=40), say(scene, "end"))
    scene.step(70)
    assert diary(scene) == [*(("shot", -(-3 * n // 2)) for n in range(1, 41)), ("end", 60)]


def test_a_repeat_that_takes_no_time_runs_whole_or_once_a_step(scene):
    hv.sequence(scene, hv.Repeat(say(scene, "three"), times=3), hv.Repeat(say(scene, "each")))
    hv.sequence(scene, hv.Repeat(), hv.Repeat(say(scene, "never"), times=0))
    scene.step(2)
    assert diary(scene) == [("three", 1)] * 3 + [("each", 1), ("each", 2)]


def test_steps_side_by_side_end_with_the_last_or_the_first(scene):
    both = hv.Together(hv.Wait(0.5), [hv.Wait(0.1), say(scene, "inner")])
    race = hv.Together(move(60, 1), hv.Wait(0.25), hv.WaitFor(Answered, branch), first=True)
    hv.sequence(scene, both, say(scene, "both"), race, say(scene, "raced"))
    scene.step(45)
    scene.emit(Answered(1))
    scene.step(45)
    assert diary(scene) == [("inner", 6), ("both", 30), ("raced", 45)]
    assert scene.get(1, hv.Gob).x == approx(14)


def test_it_waits_for_the_right_event_and_for_a_condition(scene):
    guard = scene.spawn(hv.Gob())
    waits = [hv.WaitFor(Answered, choice=2), say(scene, "heard")]
    hv.sequence(scene, *waits, hv.Until(lambda: not scene.alive(guard)), say(scene, "gone"))
    for choice in (2, 1, 2):  # The first comes before it has begun to wait.
        scene.emit(Answered(choice))
        scene.step(5)
    scene.despawn(guard)
    scene.step(5)
    assert diary(scene) == [("heard", 11), ("gone", 16)]


def test_it_hears_an_event_that_a_call_beside_it_emits_at_once(scene):
    asking = hv.Together(hv.WaitFor(Answered), hv.Call(scene.emit, Answered(1)))
    hv.sequence(scene, asking, say(scene, "heard"))
    scene.step(5)
    assert diary(scene) == [("heard", 2)]


@pytest.mark.parametrize("kind", [hv.Pressed, hv.RoomEntered, hv.PlayerJoined, hv.PadChanged])
def test_a_wait_for_one_of_our_events_is_saved_with_nothing_registered(scene, kind):
    entity = hv.sequence(scene, hv.WaitFor(kind))
    (fresh := prepared()).restore(scene.snapshot())
    assert fresh.get(entity, hv.Sequence).progress.step.steps[0].kind is kind


@pytest.mark.parametrize("by_owner", [False, True])
def test_cancelling_stops_its_tween_and_the_rest(scene, by_owner):
    owner = scene.spawn()
    entity = hv.sequence(scene, move(60, 1), say(scene, "never"), owner=owner)
    scene.step(10)
    scene.despawn(owner if by_owner else entity)
    scene.step(60)
    assert (scene.get(1, hv.Gob).x, diary(scene)) == (approx(10), [])
    assert not scene.query(hv.Tween)
    assert not scene.alive(entity)


def test_a_call_may_cancel_its_own_sequence(scene):
    entity = hv.sequence(scene, hv.Call(lambda: scene.despawn(entity)), say(scene, "never"))
    scene.step(2)
    assert diary(scene) == []


@pytest.mark.parametrize("after", [0, 10, 70])
def test_skipping_leaves_the_scene_as_the_end_would(scene, after):
    entity = hv.sequence(
        scene,
        move(60, 1),
        hv.WaitFor(Answered),
        say(scene, "shown", on_skip=False),
        hv.Repeat(hv.Wait(1)),
        hv.Tween(1, end={"y": 9}, seconds=3, delay_seconds=1),
        say(scene, "reward"),
    )
    scene.step(after)
    hv.skip(scene, entity)
    scene.step()
    assert (scene.get(1, hv.Gob).pixel, diary(scene)) == ((60, 9, 0), [("reward", after + 1)])
    assert len(scene) == 1


def random_steps(scene, chance, log, depth):
    """Steps that end by time alone. Their calls note where the Gob is at that moment."""
    gob, seconds = scene.get(1, hv.Gob), chance.choice([0, 0.01, 0.1, 0.25, chance.random()])
    name, axis, goal = chance.random(), chance.choice("xy"), chance.randrange(100)
    call = hv.Call(lambda: log.append((name, gob.x, gob.y)))
    if not depth:
        style = {"yoyo": name < 0.2, "delay_seconds": chance.choice([0, 0, 0.1])}
        tween = hv.Tween(1, end={axis: goal}, seconds=seconds, **style)
        answer = hv.Call(scene.emit, Answered(1))
        return chance.choice([hv.Wait(seconds), call, tween, [tween, call], answer])
    inner = [random_steps(scene, chance, log, chance.randrange(depth)) for _ in range(3)]
    endless = [
        hv.Repeat(inner[1], call),
        hv.Tween(1, end={axis: goal}, seconds=0.3, times=None),
        [hv.WaitFor(Answered), call],
        [hv.Until(lambda: gob.x > goal), call],
    ]
    return chance.choice(
        [
            inner,
            hv.Together(*inner),
            hv.Together(*inner, first=True),
            hv.Together(chance.choice(endless), [hv.Wait(seconds), call], first=True),
            hv.Repeat(*inner, times=2),
            hv.Call(lambda: inner),
        ]
    )


@pytest.mark.parametrize("seed", range(120))
def test_skipping_a_random_sequence_ends_as_watching_it_does(seed):
    def outcome(skip_at):
        scene, log, chance = prepared(), [], random.Random(seed)
        entity = hv.sequence(scene, *(random_steps(scene, chance, log, 3) for _ in range(2)))
        while scene.alive(entity):
            if scene.steps == skip_at:
                hv.skip(scene, entity)
            scene.step()
        return scene.steps, (log, scene.get(1, hv.Gob).x, scene.get(1, hv.Gob).y)

    steps, watched = outcome(None)
    skip_at = random.Random(seed).randrange(steps) * (seed % 2)
    assert outcome(skip_at) == (skip_at + 1, watched)


def test_a_skip_plays_the_tweens_that_its_calls_start_and_passes_a_long_wait(scene):
    nudge = hv.Call(lambda: scene.tween(1, 0.1, x=5))
    hv.skip(scene, hv.sequence(scene, nudge, hv.Wait(1e6), move(100, 1)))
    scene.step(10)
    assert (scene.get(1, hv.Gob).x, len(scene)) == (100, 1)


def go_round(world, way, left):
    note(world, left)
    again = hv.Call(go_round, world, way, left - 1)
    ways = {
        "list": [hv.Wait(1 / 60), again],
        "together": hv.Together([hv.Wait(1 / 60), again], hv.Wait(0)),
        "at once": again,
    }
    return ways[way] if left else None


@pytest.mark.parametrize(("way", "end"), [("list", 1500), ("together", 1500), ("at once", 1)])
def test_a_call_may_lead_to_itself_any_number_of_times_and_be_saved(scene, way, end):
    scene.register(go_round)
    hv.sequence(scene, hv.Call(go_round, scene, way, 1500), say(scene, "end"))
    scene.step(1000)
    scene.restore(scene.snapshot())
    scene.step(500)
    assert (len(diary(scene)), diary(scene)[-1]) == (1502, ("end", end))


def test_an_answer_may_lead_to_its_question_any_number_of_times(scene):
    def ask(_):
        note(scene, "asked")
        return hv.WaitFor(Answered, ask)

    hv.sequence(scene, hv.Call(ask, None))
    for _ in range(1000):
        scene.step()
        scene.emit(Answered(1))
    assert len(diary(scene)) == 1001


@pytest.mark.parametrize("rounds", [20, -1])
def test_a_skip_ends_a_call_that_leads_to_itself(scene, rounds):
    hv.skip(scene, hv.sequence(scene, hv.Call(go_round, scene, "list", rounds), say(scene, "end")))
    scene.step()
    assert diary(scene)[-1] == ("end", 1)
    assert rounds < 0 or len(diary(scene)) == 22


def test_a_tween_of_what_has_gone_is_passed_over(scene):
    hv.sequence(scene, hv.Call(scene.despawn, 1), move(5, 1), say(scene, "on"))
    scene.step()
    assert diary(scene) == [("on", 1)]


def test_a_call_that_raises_is_not_made_again(scene):
    hv.sequence(scene, hv.Call(divmod, 1, 0), say(scene, "on"))
    with pytest.raises(ZeroDivisionError):
        scene.step()
    scene.step()
    assert diary(scene) == [("on", 1)]


def cutscene(scene):
    chatter = hv.Repeat(hv.Wait(0.07), say(scene, "tick"), times=3)
    opening = hv.Together(move(30, 0.2), chatter)
    hv.sequence(scene, opening, hv.WaitFor(Answered, branch), say(scene, "end"))


def play(scene, until):
    while scene.steps < until:
        if scene.steps == 20:
            scene.emit(Answered(1))
        scene.step()


@pytest.mark.parametrize("at", range(0, 34, 2))
def test_it_goes_on_from_a_save_at_any_point(scene, at, tmp_path):
    cutscene(scene)
    play(scene, at)
    scene.save(tmp_path / "save.json")
    snapshot, fresh = scene.snapshot(), prepared()
    fresh.load(tmp_path / "save.json")
    play(scene, 40)
    wanted = scene.state_hash()
    scene.restore(snapshot)
    for each in (fresh, scene):
        play(each, 40)
        assert diary(each) == [("tick", 5), ("tick", 9), ("tick", 13), ("end", 32)]
        assert (each.get(1, hv.Gob).x, each.state_hash()) == (500, wanted)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda scene: hv.Wait(-1), "Wait's seconds is -1"),
        (lambda scene: hv.Call(None), "without brackets"),
        (lambda scene: hv.Repeat(times=1.5), "Repeat's times"),
        (lambda scene: hv.WaitFor(Answered, choise=1), "no field 'choise'"),
        (lambda scene: hv.sequence(scene, print), "must be a step"),
        (lambda scene: hv.sequence(scene, scene.tween(1, 1, x=3)), r"give hv\.Tween"),
    ],
)
def test_a_bad_step_is_named(scene, make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make(scene)

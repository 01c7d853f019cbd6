import pytest
from rocks import record

import ecs_hyperview as hv

FRAMES = [hv.box(size, size) for size in (10, 20, 30)]


def shown(scene, entity, steps):
    indices = []
    for _ in range(steps):
        indices.append(FRAMES.index(scene.get(entity, hv.Gob).image))
        scene.step()
    return indices


def test_each_frame_shows_for_its_time_without_drift(scene):
    entity = scene.spawn(hv.Gob(), hv.Animation(FRAMES))
    assert shown(scene, entity, 900) == [step // 6 % 3 for step in range(900)]


def test_frames_may_have_their_own_times(scene):
    entity = scene.spawn(hv.Gob(), hv.Animation(FRAMES, frame_seconds=(0.05, 1 / 60, 1 / 30)))
    assert shown(scene, entity, 12) == [0, 0, 0, 1, 2, 2] * 2


def test_without_loop_it_ends_once_on_its_last_frame(scene):
    ended = record(scene, hv.AnimationEnded)
    entity = scene.spawn(hv.Gob(), hv.Animation(FRAMES, loop=False))
    scene.step(17)
    assert not ended
    assert shown(scene, entity, 20) == [2] * 20
    assert ended == [hv.AnimationEnded(entity)]


def test_speed_scales_time_and_short_frames_are_skipped(scene):
    animation = hv.Animation(FRAMES, frame_seconds=1 / 60, speed=2)
    entity = scene.spawn(hv.Gob(), animation)
    assert shown(scene, entity, 4) == [0, 2, 1, 0]
    animation.speed = 0
    assert shown(scene, entity, 3) == [2, 2, 2]
    animation.speed, animation.frame_seconds = 1, 1e-15
    scene.step()


def test_animate_switches_only_when_the_frames_differ(scene):
    run, jump = hv.Animation(FRAMES[:2], frame_seconds=1 / 30), hv.Animation(FRAMES[2:])
    first, second = scene.spawn(hv.Gob()), scene.spawn(hv.Gob())
    seen = []
    for clip in (run, run, run, jump, run):
        scene.animate(first, clip)
        scene.animate(second, run)
        seen += shown(scene, first, 1)
    assert seen == [0, 0, 1, 2, 0]


def test_a_missing_frame_fails_at_spawn(scene):
    with pytest.raises(hv.MissingFileError, match=r"nowhere\.png"):
        scene.spawn(hv.Gob(), hv.Animation([FRAMES[0], "nowhere.png"]))
    assert len(scene) == 0


@pytest.mark.parametrize(
    ("frames", "seconds", "field"),
    [
        ([], 0.1, "frames"),
        ("walk.png", 0.1, "frames"),
        ([None], 0.1, "frames"),
        (FRAMES, 0, "frame_seconds"),
        (FRAMES, "1", "frame_seconds"),
        (FRAMES, (0.1, 0.1), "frame_seconds"),
    ],
)
def test_bad_values_are_named(scene, frames, seconds, field):
    with pytest.raises(ValueError, match=rf"entity 1: Animation\.{field} "):
        scene.spawn(hv.Gob(), hv.Animation(frames, frame_seconds=seconds))


@pytest.mark.parametrize(("per_frame", "share"), [(False, 1), (True, 0.785)])
def test_it_keeps_its_box_unless_traced_per_frame(scene, per_frame, share):
    discs = [hv.disc(20), hv.disc(40)]
    entity = scene.spawn(hv.Gob(), hv.Animation(discs), hv.Outline(per_frame=per_frame))
    scene.step(6)
    assert scene.outline(entity).area == pytest.approx(6400 * share, rel=0.03)


def test_a_missing_frame_written_later_is_refused_and_leaves_the_picture(scene):
    good = hv.box(4, 4)
    scene.spawn(gob := hv.Gob(), animation := hv.Animation([good]), hv.Outline())
    animation.frames = ["absent.png"]
    with pytest.raises(hv.MissingFileError, match="absent"):
        scene.step()
    animation.frames = [good]
    scene.step()
    assert gob.image == good


CUES = {0: "left", 2: "right"}


def test_a_cue_comes_in_the_step_that_reaches_its_frame(scene):
    heard = []
    scene.on(hv.FrameReached, lambda cue: heard.append((scene.steps + 1, cue.name, cue.index)))
    scene.spawn(hv.Gob(), hv.Animation(FRAMES, cues=CUES))
    scene.step(30)
    assert heard == [(1, "left", 0), (12, "right", 2), (18, "left", 0), (30, "right", 2)]


@pytest.mark.parametrize(
    ("speed", "loop", "count"), [(0, True, 1), (48, True, 6), (48, False, 2), (18e3, True, 201)]
)
def test_frames_that_a_step_passes_over_give_their_cues(scene, speed, loop, count):
    cues = record(scene, hv.FrameReached)
    scene.spawn(hv.Gob(), hv.Animation(FRAMES, cues=CUES, speed=speed, loop=loop))
    scene.step()
    assert [cue.name for cue in cues] == (["left", "right"] * 101)[:count]


def test_a_load_neither_repeats_nor_drops_a_cue(scene, tmp_path):
    scene.spawn(hv.Gob(), hv.Animation(FRAMES, cues=CUES))
    scene.step(3)
    scene.save(tmp_path / "game.save")
    with hv.Scene() as later:
        cues = record(later, hv.FrameReached)
        later.load(tmp_path / "game.save")
        later.step(15)
    assert [cue.name for cue in cues] == ["right", "left"]


def test_a_cue_must_be_on_a_frame(scene):
    with pytest.raises(ValueError, match=r"Animation\.cues .* from 0 to 2"):
        scene.spawn(hv.Gob(), hv.Animation(FRAMES, cues={3: "late"}))


def test_animate_changes_the_speed_in_place_and_restarts_on_request(scene):
    clip, cues = hv.Animation(FRAMES, cues={0: "go"}), record(scene, hv.FrameReached)
    entity = scene.spawn(hv.Gob())
    scene.animate(entity, clip, speed=2)
    assert shown(scene, entity, 4) == [0, 0, 0, 1]
    scene.animate(entity, clip, speed=4)
    assert shown(scene, entity, 2) == [1, 2]
    with pytest.raises(ValueError, match="speed"):
        scene.animate(entity, clip, speed=-1)
    scene.animate(entity, clip, restart=True)
    assert shown(scene, entity, 7) == [0] * 6 + [1]
    assert (len(cues), clip.speed) == (2, 1)

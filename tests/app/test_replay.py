"""The replay file: its first version, however it was saved, and whatever is done to it."""

import json
import random
import zlib
from pathlib import Path

import pytest
from commands import WALKER

from ecs_hyperview.app.replay import Replay, encode, read_replay
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.tools.cli.main import main

SAMPLE = Path(__file__).with_name("replay-v1.json")
SAMPLE_2 = Path(__file__).with_name("replay-v2.json")
TEXT = SAMPLE.read_text(encoding="utf-8")
EXPECTED = Replay(
    name="café.py",
    seed=3,
    scene_seeds=[5, 7],
    steps=12,
    stops=[12],
    input={
        1: [("enter", 1), ("enter", 0)],
        3: [("right", 1), ("screen_pointer", 10.5, 20), ("wheel", -1), ("text", "é")],
        9: [("right", 0), ("stick_left", 0.25), ("pointer", 4, 5), ("@start", 1)],
    },
    rewinds={10: [8, 6]},
    solver=1,
)
ODD = [
    None,
    True,
    -1,
    0,
    2,
    10**30,
    1e999,
    0.5,
    "",
    "\x1b[2J",
    "\ud800",
    "a",
    [],
    [[]],
    {},
    {"²": 1},
]


@pytest.fixture
def read(tmp_path):
    def write_and_read(data):
        path = tmp_path / "r.json"
        path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
        return read_replay(path)

    return write_and_read


def backwards(value):
    if isinstance(value, dict):
        return {key: backwards(value[key]) for key in reversed(value)}
    return value


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-32"),
        TEXT.replace("\n", "\r\n").encode(),
        json.dumps(backwards(json.loads(TEXT)), indent="\t").encode(),
        encode(EXPECTED),
    ],
    ids=["clean", "bom", "utf-16", "utf-32", "crlf", "re-ordered", "ours"],
)
def test_version_1_reads_the_same_however_it_was_saved(read, data):
    replay = read(data)
    assert replay == EXPECTED
    assert list(replay.input) == [1, 3, 9]


def test_version_1_plays(tmp_path, capsys):
    (tmp_path / "game.py").write_text(WALKER + "print(*title.stack.top.query(hv.Gob))")
    assert main(["replay", str(SAMPLE), str(tmp_path / "game.py"), "--no-window"]) == 0
    # The key is down in steps 3 to 8, and the rewind to step 6 takes two of those back.
    assert "x=54.0," in capsys.readouterr().out


def test_version_2_holds_the_files_that_were_read():
    replay = read_replay(SAMPLE_2)
    assert (replay.solver, replay.reads) == (2, [(0, "a.json", None), (4, "a.json", 0)])
    assert list(map(zlib.decompress, replay.files)) == [b"{}"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "newer than 3; upgrade"),
        ({"format": "hyperview-save"}, "not a replay"),
        ({"steps": 10**9}, "steps must be a count up to 5,184,000"),
        ({"input": {"3": [["spce", 1]]}}, "input at step 3"),
        ({"input": {"13": []}}, "steps up to 12"),
        ({"rewinds": {"3": [4]}}, "earlier steps"),
    ],
)
def test_a_wrong_file_is_refused_by_name(read, change, cause):
    with pytest.raises(BadFileError, match=rf"r\.json.*{cause}"):
        read(json.loads(TEXT) | change)


def damage(value, chance):
    if chance.random() < 0.03:
        return chance.choice(ODD)
    if isinstance(value, dict):
        return {key: damage(item, chance) for key, item in value.items() if chance.random() > 0.01}
    if isinstance(value, list):
        return [damage(item, chance) for item in value if chance.random() > 0.01]
    return value


@pytest.mark.parametrize("sample", [SAMPLE, SAMPLE_2])
def test_damage_gives_a_replay_or_one_printable_line(read, sample):
    chance, refusals, text = random.Random(0), [], sample.read_text("utf-8")
    for trial in range(1500):
        data = bytearray(text.encode())
        if trial % 3 == 0:
            start = chance.randrange(len(data))
            data[start : start + chance.choice([0, 1, 5, 999])] = chance.randbytes(trial % 2)
        try:
            replay = read(bytes(data) if trial % 3 == 0 else damage(json.loads(text), chance))
        except BadFileError as error:
            refusals.append(str(error))
        else:
            assert read(encode(replay)) == replay
    assert 500 < len(refusals) < 1450
    assert all(refusal.isprintable() for refusal in refusals)

"""A game that saves and loads for hours does not fill the memory with its recording."""

import random
import tempfile
import tracemalloc
import zlib

from ecs_hyperview.app import game_files
from ecs_hyperview.app.held_files import IN_MEMORY_BYTES, HeldFiles
from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.replay import encode, read_replay

EACH = IN_MEMORY_BYTES // 4


def noise(seed):
    return random.Random(seed).randbytes(EACH)


def test_many_loads_take_little_memory_and_are_all_in_the_replay(tmp_path):
    launch, path, seeds = Launch(), tmp_path / "save.json", [*range(24), 0, 23]
    tracemalloc.start()
    with launched(launch):
        for seed in seeds:
            path.write_bytes(noise(seed))
            game_files.read(path, "save")
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < IN_MEMORY_BYTES + EACH

    path.write_bytes(encode(launch.recording))
    replay = read_replay(path)
    assert [read.file for read in replay.reads] == seeds
    assert list(map(zlib.decompress, replay.files)) == list(map(noise, range(24)))


def test_nothing_is_lost_without_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    files = HeldFiles()
    assert [files.add(noise(seed)) for seed in range(6)] == list(range(6))
    assert list(files) == list(map(noise, range(6)))

"""A damaged save gives a clear refusal that changes nothing, or a scene that goes on."""

import json
import os
import random

import pytest
from mixed_game import build

import ecs_hyperview as hv

ROUNDS = int(os.environ.get("SAVE_FUZZ_ROUNDS", 60))

ODD = [
    *(None, True, 0, 1, 2, -1, 0.5, 7.0, 10**6, 2**70, 10**400, "", "x", "a\0\n", [], {}, [[]]),
    *([1, 2], ["a", "b"], {"$tuple": []}, {"$tuple": [1, 2, 3]}, {"$set": [1, 2]}, {"a": 1}),
    *({"$float": "nan"}, {"$float": "inf"}, {"$float": "-inf"}, {"$ref": 0}, {"$unset": True}),
    *({"$type": "hv.Gob"}, {"$resource": "hv.Settings"}, {"$scene": True}, {"$bytes": "AAAA"}),
    *({"$array": ["uint8", [2], "AAE="]}, {"$complex": ["1", "1"]}),
]


def slots(node):
    """Each (container, key) below a node."""
    for key, item in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(item, dict | list):
            yield from slots(item)


def in_the_frameworks_part(document):
    """The game's own code would trip over nonsense in its fields, and that is not checked."""
    for row in document["entities"]:
        records = row["components"]
        yield from ((row, key) for key in row)
        for index, record in enumerate(records):
            yield records, index
            if record.get("$type", "").startswith("hv."):
                yield from slots(record)


def mutate(text, dice):
    if dice.random() < 0.1:
        cut = dice.randrange(len(text))
        return text[:cut] + dice.choice(["", dice.choice('"{}[],:\\\0') + text[cut + 1 :]]), "cut"
    document = json.loads(text)
    ours = [resource for resource in document["resources"] if resource["$type"].startswith("hv.")]
    areas = [[(document, key) for key in document], [*slots(document["settings"])]]
    areas += [[*slots(resource)] for resource in ours]
    for name, table in document.get("tables", {}).items():
        if name.startswith("hv."):
            areas.append([*slots(table)])
    by_field = {}
    for container, key in in_the_frameworks_part(document):
        owner = container.get("$type") if isinstance(container, dict) else None
        by_field.setdefault(owner, []).append((container, key))
    container, key = dice.choice(dice.choice([*areas, *by_field.values()]))
    roll, old = dice.random(), container[key]
    if roll < 0.15:
        del container[key]
    elif roll < 0.4 and type(old) in (int, float):
        container[key] = dice.choice([old + 1, old - 1, -old, old * 1000, 0])
    else:
        container[key] = dice.choice(ODD)
    return json.dumps(document), f"{key}: {str(old)[:60]} in {str(container)[:300]}"


def survives(scene, text, good):
    """Whether the scene took the text. Either way it ends in the `good` state."""
    try:
        scene.restore(text.encode())
    except hv.BadFileError as error:
        refusal = str(error)
    else:
        scene.step(2)
        scene.state_hash()
        scene.restore(good)
        return True
    assert refusal.startswith("the snapshot")
    assert "\n" not in refusal
    assert scene.snapshot() == good
    return False


@pytest.mark.parametrize("way", ["file", "snapshot"])
def test_only_clear_refusals(tmp_path, way):
    scene = build(6, folder=tmp_path, rigid=True)
    scene.step(14)
    scene.save(tmp_path / "good.json")
    good = scene.snapshot()
    text = (tmp_path / "good.json").read_text() if way == "file" else good.decode()
    # Only the framework's systems run, since the game's would miss the entities that they steer.
    for system in [system for system in scene.systems if not isinstance(system, hv.System)]:
        scene.remove_system(system)
    refused = 0
    for seed in range(ROUNDS):
        damaged, change = mutate(text, random.Random(seed))
        print(seed, change)
        refused += not survives(scene, damaged, good)
    assert ROUNDS / 3 < refused < ROUNDS

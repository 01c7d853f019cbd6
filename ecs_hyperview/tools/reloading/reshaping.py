"""What must follow when a class has gained or lost a field."""

import json
import zlib
from typing import Any

from ecs_hyperview.core.registry import OldSave
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.names import default_name
from ecs_hyperview.saves.recorder import Recorder
from ecs_hyperview.systems.rooms import Rooms


def follow_new_fields(scenes: list[World], reshaped: dict[type, set[str]]) -> bool:
    """Empties `reshaped`, which has the fields that each class lost. False if it was empty."""
    if not reshaped:
        return False
    lost = {default_name(kind): names for kind, names in reshaped.items() if names}
    reshaped.clear()
    for scene in scenes:
        scene.remove_resource(Recorder)  # It knows each class by its old fields.
        if lost and (rooms := scene.find_resource(Rooms)):
            state = rooms.save_state()
            memories = {room: _without(kept, lost) for room, kept in state["memories"].items()}
            rooms.load_state(state | {"memories": memories})
    return True


def _without(memory: bytes, lost: dict[str, set[str]]) -> bytes:
    save = OldSave(json.loads(zlib.decompress(memory)))
    for name, fields in lost.items():
        table: dict[str, Any] = save.document.get("tables", {}).get(name, {})
        for holder in (*save.records(name), table.get("fields", {})):
            for field in fields:
                holder.pop(field, None)
    return zlib.compress(json.dumps(save.document).encode(), 1)

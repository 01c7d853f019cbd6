"""Changes one value in a prefab file, and leaves its comments and layout as they are."""

from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from ecs_hyperview.assets.text import decode_text, read_bytes
from ecs_hyperview.backends import files


def write_field(path: Path, keys: list[str], component: str, field: str, value: Any) -> None:
    """`keys` lead to the prefab's table."""
    data = read_bytes(path, "prefab file")
    document = tomlkit.parse(decode_text(data, str(path)))
    table: Any = document
    for key in keys:
        if key not in table:
            table[key] = _inline({}) if isinstance(table, InlineTable) else {}
        table = table[key]
    if not table.get(component):
        table[component] = _inline({})
    table[component][field] = _inline(value)
    text = tomlkit.dumps(document)
    files().write(path, (text.replace("\n", "\r\n") if b"\r\n" in data else text).encode())


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        (table := tomlkit.inline_table()).update({key: _inline(it) for key, it in value.items()})
        return table
    if isinstance(value, list):
        (array := tomlkit.array()).extend(map(_inline, value))
        return array
    return value

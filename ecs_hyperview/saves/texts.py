"""A document as JSON text: in lines for a file, or in one piece and soon for a snapshot."""

from itertools import chain
from typing import Any

import numpy as np

from ecs_hyperview.saves.encoding import compact
from ecs_hyperview.saves.tagged_values import write_array

MANY = 64
"""A list of so many ids or places is worth packing."""

_GAP = {"$gap": 0}
"""Stands for text that is JSON already. No value is encoded as this."""


def as_lines(document: dict[str, Any]) -> str:
    """JSON with a line for each entity and resource, so that it can be read and compared."""
    lines = []
    for key, value in document.items():
        if key in ("entities", "resources", "shared") and value:
            text = "[\n  " + ",\n  ".join(map(compact, value)) + "\n ]"
        elif key in ("pictures", "tables") and value:
            rows = (f"{compact(name)}: {compact(item)}" for name, item in value.items())
            text = "{\n  " + ",\n  ".join(rows) + "\n }"
        else:
            text = compact(value)
        lines.append(f' "{key}": {text}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def as_text(document: dict[str, Any]) -> str:
    """A document with tables.

    Base64 is most of it and needs no escapes, so it goes round the JSON encoder.
    """
    fillings: list[tuple[str, ...]] = []

    def gap(*texts: str) -> Any:
        fillings.append(texts)
        return _GAP

    def ints(numbers: list[int]) -> str:
        if len(numbers) < MANY:
            return compact(numbers)
        array = np.fromiter(numbers, np.uint64, len(numbers))
        return compact({"$array": write_array(array.astype(np.min_scalar_type(array.max())))})

    def column(node: Any) -> Any:
        if type(node) is dict and "float64" in node:
            return node | {"float64": gap('"', node["float64"], '"')}
        if type(node) is dict and "index" in node:
            return node | {"index": gap(ints(node["index"]))}
        return node

    def table(node: dict[str, Any]) -> Any:
        ids = gap(alive if node["entities"] == document["alive"] else ints(node["entities"]))
        return {"entities": ids, "fields": {k: column(it) for k, it in node["fields"].items()}}

    def resource(node: Any, depth: int = 2) -> Any:
        if type(node) is not dict:
            return node
        if "$array" in node:
            *head, text = node["$array"]
            return {"$array": [*head, gap('"', text, '"')]}
        return {key: resource(item, depth - 1) for key, item in node.items()} if depth else node

    alive = ints(document["alive"])
    # In the document's own order, which is that of the gaps in its text.
    with_gaps = document | {
        "alive": gap(alive),
        "tables": {name: table(node) for name, node in document["tables"].items()},
        "resources": list(map(resource, document["resources"])),
    }
    first, *others = compact(with_gaps).split(compact(_GAP))
    pieces = ((*filling, text) for filling, text in zip(fillings, others, strict=True))
    return "".join([first, *chain.from_iterable(pieces)])

"""Reads bytes, text and JSON, with errors that name the file."""

import io
import json
import re
import sys
from itertools import accumulate
from pathlib import Path
from typing import Any

from ecs_hyperview.errors import BadFileError, MissingFileError, UnreadableFileError

MAX_BROWSER_DEPTH = 500
MAX_FILE_BYTES = 256 * 2**20
"""The largest file that is read into memory, unless the caller gives its own limit."""


def read_bytes(path: Path, kind: str = "file", limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's content. Refuses one that is missing, unreadable, empty or over `limit` bytes."""
    label = f"{kind} {str(path)!r}"
    try:
        size = path.stat().st_size
        if size > limit:
            raise BadFileError(f"{label} has {size:,} bytes; the limit is {limit:,}")
        data = path.read_bytes() if size else b""
    except FileNotFoundError:
        raise MissingFileError(f"{label} not found; check its name and folder") from None
    except OSError as error:
        raise UnreadableFileError(f"{label} cannot be read: {error.strerror}") from error
    if not data:
        raise BadFileError(f"{label} is empty; save it again")
    return data


def decode_text(data: bytes, label: str) -> str:
    """Unicode text, with "\\n" line ends and no byte-order mark. `label` names the file."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeError as error:
        raise BadFileError(f"{label} is not Unicode text ({error}); save it as UTF-8") from None


def load_json(data: bytes | str, **options: Any) -> Any:
    """`json.loads`, but for text so deeply nested that it would end a browser's interpreter."""
    if sys.platform == "emscripten":
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
        brackets = re.sub(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', "", text)
        depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
        if max(depths, default=0) > MAX_BROWSER_DEPTH:
            raise RecursionError
    return json.loads(data, **options)


def decode_json(data: bytes | str, label: str) -> Any:
    """The value of a JSON file. `label` names the file in an error."""
    try:
        return load_json(data)
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})"
    except UnicodeError as error:
        problem = f"is not Unicode text ({error}); save it as UTF-8"
    except RecursionError:
        problem = "is nested too deeply to read"
    except ValueError:
        problem = "holds a number too long to read"
    raise BadFileError(f"{label} {problem}")

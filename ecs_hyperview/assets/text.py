"""Reads text and JSON files however an editor saved them."""

import codecs
import json
import re
from pathlib import Path
from typing import Any

from ecs_hyperview.errors import BadFileError, MissingFileError, UnreadableFileError

MAX_FILE_BYTES = 256 * 2**20
"""The largest file that is read into memory, unless the caller gives its own limit."""

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]{1,40})["']""")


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
    """Text with "\\n" line ends and no byte-order mark. `label` names the file in an error.

    The encoding is that of the byte-order mark, else UTF-16 or UTF-32 if the first character
    shows it, else that of an XML declaration, else UTF-8 or, failing that, Windows-1252.
    """
    encodings = _encodings(data)
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except LookupError:
            raise BadFileError(
                f"{label} declares the unknown encoding {encoding!r}; save it as UTF-8"
            ) from None
        except UnicodeError:
            continue
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    raise BadFileError(f"{label} is not {encodings[0]} text; save it as UTF-8")


def parse_json(text: str, label: str) -> Any:
    """The value of a JSON text. `label` names the file in an error."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadFileError(f"{label} is not valid JSON: {error.msg} ({place})") from None
    except RecursionError:
        raise BadFileError(f"{label} is nested too deeply to read") from None
    except ValueError:
        raise BadFileError(f"{label} holds a number too long to read") from None


def decode_json(data: bytes, label: str) -> Any:
    """The value of a JSON file's bytes, in any encoding that `decode_text` knows."""
    return parse_json(decode_text(data, label), label)


def read_text(path: Path, kind: str = "file", limit: int = MAX_FILE_BYTES) -> str:
    """A text file's content, as `decode_text` gives it."""
    return decode_text(read_bytes(path, kind, limit), f"{kind} {str(path)!r}")


def read_json(path: Path, kind: str = "file", limit: int = MAX_FILE_BYTES) -> Any:
    """A JSON file's value, in any encoding that `decode_text` knows."""
    return parse_json(read_text(path, kind, limit), f"{kind} {str(path)!r}")


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    if b"\0" in data[:2]:
        return (json.detect_encoding(data),)
    if declared := _DECLARATION.match(data[:200]):
        encoding = declared[1].decode("ascii")
        # The declaration was just read as ASCII, so a claim of a wide encoding is out of date.
        if not encoding.lower().replace("-", "").startswith(("utf16", "utf32")):
            return (encoding,)
    return ("utf-8", "cp1252")

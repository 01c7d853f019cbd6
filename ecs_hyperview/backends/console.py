"""Text for the console, which on Windows may know few characters and quotes in its own way."""

import contextlib
import io
import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO


def write_line(text: str, stream: TextIO | None) -> None:
    """Prints, with an escape for each character that the stream's encoding lacks."""
    if stream is None:  # A program that was started with no console.
        return
    try:
        print(text, file=stream, flush=True)
    except UnicodeEncodeError:
        encoding = stream.encoding
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


@contextlib.contextmanager
def forgiving_output() -> Iterator[None]:
    """Makes every `print` in the block do as `write_line` does."""
    with contextlib.ExitStack() as undo:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                undo.callback(_set_errors, stream, stream.errors)
                _set_errors(stream, "backslashreplace")
        yield


def shell_command(words: Iterable[str]) -> str:
    """A command that can be pasted into this system's shell: cmd.exe on Windows."""
    return " ".join(map(_quote_for_cmd if sys.platform == "win32" else shlex.quote, words))


def _set_errors(stream: io.TextIOWrapper, errors: str | None) -> None:
    with contextlib.suppress(OSError, ValueError):  # It flushes, and the stream may be closed.
        stream.reconfigure(errors=errors)


def _quote_for_cmd(word: str) -> str:
    """`subprocess.list2cmdline` leaves bare the characters that cmd.exe acts on, such as &."""

    def quote(part: str) -> str:
        if re.fullmatch(r"[\w.:/\\-]*", part):
            return part
        return '"' + re.sub(r"\\+$", r"\g<0>\g<0>", part) + '"'

    # cmd.exe expands %NAME% even between quotes, and a caret works only outside them.
    return "^%".join(map(quote, word.split("%"))) or '""'

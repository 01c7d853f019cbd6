"""Text for the console, which on Windows may know few characters and quotes in its own way."""

import io
import re
import shlex
import sys
from collections.abc import Iterable


def escape_unprintable() -> None:
    """From now on, `print` writes an escape for each character that the console lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Python does so for stderr by itself.
        sys.stdout.reconfigure(errors="backslashreplace")


def shell_command(words: Iterable[str]) -> str:
    """A command that can be pasted into this system's shell: cmd.exe on Windows."""
    return " ".join(map(_quote_for_cmd if sys.platform == "win32" else shlex.quote, words))


def _quote_for_cmd(word: str) -> str:
    """`subprocess.list2cmdline` leaves bare the characters that cmd.exe acts on, such as &."""

    def quote(part: str) -> str:
        if re.fullmatch(r"[\w.:/\\-]*", part):
            return part
        return '"' + re.sub(r"\\+$", r"\g<0>\g<0>", part) + '"'

    # cmd.exe expands %NAME% even between quotes, and a caret works only outside them.
    return "^%".join(map(quote, word.split("%"))) or '""'

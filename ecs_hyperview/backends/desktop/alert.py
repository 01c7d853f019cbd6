"""A message box of the system's own, for a player who has no console."""

import ctypes
import os
import subprocess
import sys
from contextlib import suppress

_ERROR_ICON = 0x10
_APPLE_SCRIPT = """on run words_given
display alert (item 1 of words_given) message (item 2 of words_given) as critical
end run"""


def alert(title: str, message: str) -> None:
    """Shows a message until the player dismisses it, if the system has any means to."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, title, _ERROR_ICON)
        return
    commands = [
        ["osascript", "-e", _APPLE_SCRIPT, "--", title, message],
        ["zenity", "--error", "--no-markup", f"--title={title}", f"--text={message}"],
        ["kdialog", f"--title={title}", f"--error={message}"],
        ["xmessage", "-center", "-title", title, message],
        ["notify-send", "--", title, message],
    ]
    # PyInstaller points this at the game's own libraries, which other programs must not load.
    variables = os.environ | {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    for command in commands:
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run(command, env=variables, capture_output=True, check=True)
            return

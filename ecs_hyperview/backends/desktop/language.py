"""The languages that the player has chosen for their system."""

import ctypes
import locale
import os
import re
import subprocess
import sys


def preferred_languages() -> list[str]:
    """Codes such as "de_AT", the most wanted first."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return value.split(":")
    if sys.platform == "win32":
        number = ctypes.windll.kernel32.GetUserDefaultUILanguage()
        return [locale.windows_locale.get(number, "en")]
    if sys.platform == "darwin":
        command = ["/usr/bin/defaults", "read", "-g", "AppleLanguages"]
        return re.findall(r"[\w-]+", subprocess.run(command, capture_output=True, text=True).stdout)
    return []

"""Gathers the licences of the libraries that go into a packed game."""

import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from ecs_hyperview.tools.export.contents import PACKAGE

_LICENCE = re.compile(r"licen[cs]e|copying|notice|\bOFL\b", re.IGNORECASE)


def write_licences(modules: Iterable[str], folder: Path) -> None:
    """A folder for Python, and for each distribution that holds one of these top-level modules."""
    owners = metadata.packages_distributions()
    names = {PACKAGE, *(owner for module in modules for owner in owners.get(module, ()))}
    for name in sorted(names):
        distribution = metadata.distribution(name)
        (own := folder / name).mkdir(parents=True, exist_ok=True)
        keys = ("Name", "Version", "Project-URL", "License-Expression", "License")
        about = [f"{key}: {it}" for key in keys for it in distribution.metadata.get_all(key, [])]
        (own / "ABOUT.txt").write_text("\n".join(about) + "\n", "utf-8")
        for file in distribution.files or ():
            is_licence = _LICENCE.search(file.name) or "licenses" in file.parts
            if is_licence and file.suffix not in (".py", ".pyc", ".pyi"):
                flat = "-".join(part for part in file.parts[1:] if part != "licenses") or file.name
                (own / flat).write_bytes(file.read_binary())
    places = [Path(it, "LICENSE.txt") for it in (sysconfig.get_path("stdlib"), sys.base_prefix)]
    text = next((it.read_text("utf-8") for it in places if it.is_file()), sys.copyright)
    (folder / "python").mkdir(exist_ok=True)
    (folder / "python" / "LICENSE.txt").write_text(text, "utf-8")

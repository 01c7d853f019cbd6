"""Tests the framework in WebAssembly: the suite under Pyodide in Node, then exports in Chromium.

    python3 scripts/check_web.py [node | browser] [arguments for pytest]

It fetches and builds all that it needs but Chromium, into the web export's cache.
"""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

from environment import ROOT, project

if __name__ == "__main__" and not all(map(find_spec, ("ecs_hyperview", "playwright", "rattler"))):
    os.execv(python := project("test,web,browser"), [python, *sys.argv])

from web_wheels import fill

from ecs_hyperview.tools.export.web import bundles, site, toolchain, wheels
from ecs_hyperview.tools.export.web.cache import cached, digest, making
from ecs_hyperview.tools.export.web.extensions import extensions

ABOUT_THE_CHECKOUT = ("docs", "packaging", "public_api")
FOR_TESTS = ["hypothesis", "mpmath", "pytest", "uniseg", *site.FOR_TOOLS]
# Chromium offers a peer only the address of the default route, so there is one, to nowhere.
NO_NETWORK = """ip link set lo up
ip link add nowhere type veth peer name nowhere2
ip addr add 192.0.2.1/24 dev nowhere
ip link set nowhere up
ip link set nowhere2 up
ip route add default dev nowhere"""


def installed(wheel_folder: Path) -> Path:
    """A folder with the libraries and this checkout's package, as Pyodide imports them."""
    found = wheels.resolve([*site.framework_requirements(), *FOR_TESTS], wheel_folder).values()
    if not (folder := cached(f"tests-{digest(*map(Path.read_bytes, found))}")).exists():
        with making(folder) as draft:
            for wheel in found:
                with zipfile.ZipFile(wheel) as files:
                    files.extractall(draft)
    shutil.rmtree(package := folder / "ecs_hyperview", ignore_errors=True)
    for name, file in (bundles.package_files() | extensions()).items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, package / name)
    return folder


def in_node(wheel_folder: Path, arguments: list[str]) -> int:
    command: list[str | Path] = [toolchain.tool("node")]
    command += [ROOT / "scripts" / "web_tests.mjs", toolchain.pyodide()]
    command += [installed(wheel_folder), ROOT]
    command += [f"--ignore=tests/test_{name}.py" for name in ABOUT_THE_CHECKOUT]
    return subprocess.call([*command, "--quiet", "-m", "not slow and not desktop", *arguments])


def in_browser(wheel_folder: Path, arguments: list[str]) -> int:
    command = [sys.executable, "-m", "pytest", "--quiet", "tests/browser", *arguments]
    variables = os.environ | {"HYPERVIEW_WEB_WHEELS": str(wheel_folder)}
    cut_off = ["unshare", "--net", "sh", "-ec", f'{NO_NETWORK}; exec "$@"', "sh"]
    commands = [command]
    if not arguments and subprocess.call([*cut_off, "true"]) == 0:  # Not every container may.
        commands.append([*cut_off, *command, "-k", "data_channel"])
    return max([subprocess.call(each, cwd=ROOT, env=variables) for each in commands])


if __name__ == "__main__":
    parts, arguments = {"node": in_node, "browser": in_browser}, sys.argv[1:]
    chosen = (
        [parts[arguments.pop(0)]] if arguments[:1] and arguments[0] in parts else parts.values()
    )
    fill(folder := cached("wheels"))
    sys.exit(max([part(folder, arguments) for part in chosen]))

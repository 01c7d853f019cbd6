# How `hyperview export desktop` has PyInstaller pack a game. It reads settings.json, beside it.
import json
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(SPECPATH)
settings = json.loads((HERE / "settings.json").read_text("utf-8"))
name, is_linux = settings["name"], sys.platform == "linux"

analysis = Analysis(
    [settings["script"]],
    pathex=settings["paths"],
    datas=[tuple(pair) for pair in settings["datas"]],
    hiddenimports=settings["modules"],
    hookspath=settings["hooks"],
    excludes=settings["excludes"],
)
if is_linux:
    # The player's own graphics driver needs the player's own X11 and C++ libraries.
    needed = "bz2 crypto expat ffi lzma mpdec sqlite3 ssl uuid z zstd"
    analysis.exclude_system_libraries([f"lib{it}.so*" for it in needed.split()])
tops = {Path(entry[0]).parts[0].split(".")[0] for entry in analysis.pure + analysis.binaries}
(HERE / "modules.json").write_text(json.dumps(sorted(tops)), "utf-8")

icon = None if is_linux else settings["icon"]
program = EXE(
    PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name=name, console=False, icon=icon
)
folder = COLLECT(program, analysis.binaries, analysis.datas, name=name)
if sys.platform == "darwin":
    BUNDLE(folder, name=f"{name}.app", icon=icon)
if is_linux and shutil.which("strip"):
    # Libraries whose paths were patched for a wheel do not survive this, so only Python's own go.
    inside = Path(DISTPATH, name, "_internal")
    for library in (*inside.glob("libpython*"), *inside.glob("**/lib-dynload/*.so")):
        subprocess.run(["strip", "--strip-debug", library], check=True)

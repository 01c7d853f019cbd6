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
    inside = Path(DISTPATH, name, "_internal")
    # A wheel that brings libraries has had its files patched, and those may not survive `strip`.
    patched = {"PIL", *(it.name.partition(".")[0] for it in inside.glob("*.libs"))}
    for library in inside.rglob("*.so*"):
        owner = library.relative_to(inside).parts[0].partition(".")[0]
        if owner not in patched and not library.is_symlink():
            subprocess.run(["strip", "--strip-unneeded", library], capture_output=True)

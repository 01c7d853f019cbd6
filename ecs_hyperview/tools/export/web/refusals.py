"""Finds what cannot run in a browser while the author can still do something about it."""

import re
import subprocess
from collections.abc import Iterator

from ecs_hyperview.assets.text import decode_text
from ecs_hyperview.graphics import glsl
from ecs_hyperview.graphics.styles import ShaderSource
from ecs_hyperview.tools.export.contents import GameContents
from ecs_hyperview.tools.export.web.toolchain import tool

RIGID = "RigidBody"
_MAIN = re.compile(rb"\bvoid\s+main\s*\(")
_DATA = (".toml", ".json", ".tmx", ".tmj", ".tx", ".tj", ".ldtk")


def uses_rigid_bodies(game: GameContents) -> bool:
    """In its code, a prefab or a map."""
    data = (it for name, it in game.files.items() if name.lower().endswith(_DATA))
    return RIGID in game.words or any(RIGID.encode() in it for it in data)


def refused_files(game: GameContents) -> Iterator[str]:
    for name, data in sorted(game.files.items()):
        if data.startswith(b"OggS") and b"OpusHead" in data[:100]:
            yield f"sound {name!r} is Opus; save it as OGG Vorbis, MP3, FLAC or WAV"
        is_shader = not name.endswith((".py", ".md", ".c")) and _MAIN.search(data[:100_000])
        if is_shader and (problem := shader_problem(name, decode_text(data, name))):
            yield problem


def shader_problem(name: str, text: str) -> str | None:
    """Its first error as GLSL ES 3.00, by Khronos's own checker."""
    try:
        whole = glsl.fragment_around(ShaderSource(name, text), True, False, False)
    except ValueError as error:
        return f"shader {name!r}: {error}"
    command = [str(tool("glslang")), "--stdin", "-S", "frag"]
    done = subprocess.run(command, input=glsl.for_es(whole), capture_output=True, encoding="utf-8")
    if not done.returncode:
        return None
    found = re.search(r"ERROR: \d+:(\d+): (.*)", done.stdout)
    where = f"line {found[1]}: {found[2].strip()}" if found else done.stdout + done.stderr
    return f"shader {name!r} is not good GLSL ES 3.00, {where}"

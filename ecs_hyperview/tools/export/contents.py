"""Finds what a game is made of: its modules, its assets and the libraries that it imports.

Nothing is run. A file is part of the game only if the game names it, so that whatever else lies in
the same folder is never published.
"""

import ast
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from importlib import metadata
from pathlib import Path, PurePosixPath

from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.cli.commands.demo import demo_files, list_demos
from ecs_hyperview.tools.script import Script

PACKAGE = "ecs_hyperview"
MAX_FILES = 50_000
"""In a game's folder. With more, it is somebody's home or a whole disk."""
LINKING = {".json", ".ldtk", ".ldtkl", ".tmj", ".tmx", ".tsj", ".tsx", ".tx", ".tj", ".world"}
LINKING |= {".fnt", ".toml", ".xml", ".atlas", ".yaml", ".yml", ".txt", ".csv", ".ini"}
"""The kinds of file that may name other files."""

_NOT_THE_GAME = {"__pycache__", "node_modules", "build", "dist", "tests", "test"}
_PLAYERS_FILE = re.compile(rb'\W*format"\s*:\s*"(ecs_hyperview (save|options)|hyperview-replay)"')
_QUOTED = re.compile(r'"((?:[^"\\\n]|\\.){1,260})"|\'([^\'\n]{1,260})\'|([\w./-]{1,260}\.\w+)')
_BY_NAME = {"import_module", "__import__", "iter_modules", "walk_packages"}
_DEMO_SCRIPT = """import random

from ecs_hyperview import net
from ecs_hyperview.demos import {name} as demo

scene = demo.build(0 if net.player_count() else random.getrandbits(31))
scene.run(pilot=getattr(demo, "pilot", None))
"""


@dataclass(slots=True)
class GameContents:
    """Paths are relative to the folder of the script, and written with slashes."""

    name: str
    script: str
    """The path of the module that starts it."""
    files: dict[str, bytes] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """Each other file or folder, and why."""
    imports: set[str] = field(default_factory=set)
    """The dotted names that it imports from outside itself, with those after `from x import`."""
    optional: set[str] = field(default_factory=set)
    """Those of them that it imports only in a `try`, or for a type checker."""
    words: set[str] = field(default_factory=set)
    """Every name and attribute in its code, such as "RigidBody"."""
    demo: str | None = None
    """If it is one of the demos, which. Its files then stay in the package, and are not listed."""
    shared_assets: set[str] = field(default_factory=set)
    """Those in the demos' common folder that such a demo uses."""

    def requirements(self) -> list[str]:
        """The installed libraries that it imports, but for this one, as "name==version"."""
        tops = {name.partition(".")[0] for name in self.imports}
        needed = {name.partition(".")[0] for name in self.imports - self.optional}
        if not (tops := tops - {PACKAGE, *sys.stdlib_module_names}):
            return []
        owners = metadata.packages_distributions()
        if missing := sorted(tops & needed - owners.keys()):
            raise HyperViewError(f"the game imports {missing[0]}, which is not installed")
        names = {owner for top in tops & needed for owner in owners[top]}
        return sorted(f"{name}=={metadata.version(name)}" for name in names)

    def listing(self) -> str:
        """What went in and what did not, for the author to check."""
        lines = [f"  {len(data):>11,}  {name}" for name, data in sorted(self.files.items())]
        left = [f"  {name}: {why}" for name, why in sorted(self.left_out.items())]
        hint = ["Left out (--include PATTERN adds a file):"] if left else []
        return "\n".join([f"The files of {self.name}, in bytes:", *lines, *hint, *left])


def find_contents(
    game: str, include: Sequence[str] = (), skip: Iterable[Path] = ()
) -> GameContents:
    """`game` is a script, a folder with a game.py, or a demo's name.

    `include` has patterns of files to add, and `skip` the export's own output.
    """
    if not os.path.lexists(game) and game in list_demos():
        return _of_demo(game)
    script = Script(game).path
    root = script.parent
    name = root.name if Path(game).is_dir() else script.stem
    contents = GameContents(name, script.name)
    found = _walk(root, contents.left_out, {path.resolve() for path in skip}, include)
    found[script.name] = script
    names = _follow_imports(contents, found, include)
    for written in sorted(names):
        outside = written.startswith("../") and re.search(r"\w", written)
        if outside and os.path.exists(root / written):
            raise HyperViewError(f"{written!r} is outside the game's folder; move it inside")
    _follow_names(contents, found, {*names, "locale/*.po"})
    for path_name in found.keys() - contents.files.keys():
        how = "imports" if path_name.endswith(".py") else "names"
        contents.left_out.setdefault(path_name, f"nothing in the game {how} it")
    return contents


def _of_demo(name: str) -> GameContents:
    script = _DEMO_SCRIPT.format(name=name).encode()
    contents = GameContents(name, f"play_{name}.py", {f"play_{name}.py": script}, demo=name)
    file = demo_files()[name]
    names: set[str] = set()
    for path in sorted(file.parent.glob("*.py")) if file.stem == "__init__" else [file]:
        names |= _read_module(contents, path.name, path.read_bytes())
    if file.stem != "__init__":  # It shares its folder of assets with the others.
        shared = {path.name: path for path in file.with_name("assets").iterdir() if path.is_file()}
        _follow_names(used := GameContents(name, ""), shared, names)
        contents.shared_assets = set(used.files)
    return contents


def _walk(
    root: Path, left_out: dict[str, str], skip: set[Path], include: Sequence[str]
) -> dict[str, Path]:
    found: dict[str, Path] = {}
    folders = [root]
    while folders:
        for path in sorted(folders.pop().iterdir()):
            name = path.relative_to(root).as_posix()
            asked = any(it == name or it.startswith(f"{name}/") for it in include)
            if path.resolve() in skip or path.name == "__pycache__":
                continue
            if not asked and (why := _why_not(path, root)):
                left_out[name + "/" * path.is_dir()] = why
            elif path.is_dir():
                folders.append(path)
            elif path.is_file():
                found[name] = path
        if len(found) > MAX_FILES:
            raise HyperViewError(f"{str(root)!r} holds too much; give the game a folder of its own")
    return found


def _why_not(path: Path, root: Path) -> str | None:
    if path.name.startswith("."):
        return "hidden"
    if path.is_symlink() and (path.is_dir() or not path.resolve().is_relative_to(root.resolve())):
        return "a link to somewhere else"
    if path.is_dir():
        marks = ("pyvenv.cfg", "conda-meta", "pyodide.mjs")
        is_made = any((path / mark).exists() for mark in marks)
        is_usual = path.parent == root and path.name in _NOT_THE_GAME
        return "tests, tools or an export" if is_made or is_usual else None
    if re.fullmatch(r"(test_.*|.*_test|conftest)\.py", path.name):
        return "a test"
    if path.is_file():
        with path.open("rb") as file:
            if _PLAYERS_FILE.match(file.read(100)):
                return "a save, options or a replay"
    return None


def _follow_imports(
    contents: GameContents, found: dict[str, Path], include: Sequence[str]
) -> set[str]:
    """Adds the modules, and returns the texts in them, as patterns."""
    names = set(include)
    modules = [name for name in found if name.endswith(".py")]
    waiting = [contents.script, *(it for it in modules if any(fnmatchcase(it, p) for p in include))]
    own = {name.partition("/")[0].removesuffix(".py") for name in modules}
    while waiting:
        if (name := waiting.pop()) in contents.files:
            continue
        contents.files[name] = found[name].read_bytes()
        names |= _read_module(contents, name, contents.files[name])
        dotted = {it.replace(".", "/") for it in contents.imports}
        if contents.words & _BY_NAME:
            wanted = [it.replace(".", "/") for it in names if re.search(r"\w", it)]
            waiting += [it for it in modules if _is_named(it, wanted)]
        for module in (parent for it in dotted for parent in (it, *PurePosixPath(it).parents)):
            waiting += [it for it in (f"{module}.py", f"{module}/__init__.py") if it in found]
    contents.imports = {it for it in contents.imports if it.partition(".")[0] not in own}
    return names


def _read_module(contents: GameContents, name: str, source: bytes) -> set[str]:
    """Notes its imports and words, and returns its texts, as patterns."""
    try:
        tree = ast.parse(source, name)
    except SyntaxError as error:
        raise HyperViewError(f"{name!r}, line {error.lineno}: {error.msg}") from None
    guarded, unread, texts = set[ast.AST](), set[ast.AST](), set[str]()
    for node in ast.walk(tree):  # A parent comes before its children.
        match node:
            case ast.Try() | ast.If() if _is_guard(node):
                guarded.update(inner for line in node.body for inner in ast.walk(line))
            case ast.Import() | ast.ImportFrom():
                new = set(_imported(node, name))
                contents.optional |= new - contents.imports if node in guarded else set()
                contents.optional -= set() if node in guarded else new
                contents.imports |= new
                contents.words.update(alias.name for alias in node.names)
            case ast.Name(word) | ast.Attribute(attr=word):
                contents.words.add(word)
            case ast.Expr(ast.Constant() as docstring):
                unread.add(docstring)
            case ast.JoinedStr(parts):
                unread.update(parts)
                texts.add(
                    "".join(str(it.value) if isinstance(it, ast.Constant) else "*" for it in parts)
                )
            case ast.Constant(str(text)) if node not in unread:
                texts.add(re.sub(r"\{[^{}]*\}|%\d*[ds]|^(?=[._]\w)", "*", text))
    return {text.replace("\\", "/") for text in texts if len(text) < 260 and text.strip("*/. ")}


def _is_guard(node: ast.Try | ast.If) -> bool:
    if isinstance(node, ast.If):
        return "TYPE_CHECKING" in ast.unparse(node.test)
    caught = " ".join(ast.unparse(it.type) for it in node.handlers if it.type)
    return "ImportError" in caught or "ModuleNotFoundError" in caught


def _imported(node: ast.Import | ast.ImportFrom, file: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
        return
    base = [*file.split("/")[: -node.level], *filter(None, [node.module])]
    yield from (".".join([*base, alias.name]) for alias in node.names)


def _follow_names(contents: GameContents, found: dict[str, Path], names: set[str]) -> None:
    """Adds the files that the texts name, then those that these name, and so on."""
    waiting = {name for name in found if not name.endswith((".py", ".pyc"))}
    while names:
        exact = {it.strip("/").removeprefix("./").casefold() for it in names}
        patterns = [it for it in exact if "*" in it and re.search(r"\w", it)]
        names = set()
        for name in sorted(waiting):
            tails = _tails(name.casefold())
            if not exact.isdisjoint(tails) or any(
                fnmatchcase(a, b) for a in tails for b in patterns
            ):
                waiting.remove(name)
                contents.files[name] = data = found[name].read_bytes()
                if found[name].suffix.lower() in LINKING:
                    quoted = map("".join, _QUOTED.findall(data.decode(errors="replace")))
                    names |= {re.split(r"[/\\]", it)[-1] for it in quoted if "." in it[1:]}
                    names = {it for it in names if "*" not in it}


def _is_named(path: str, patterns: Sequence[str]) -> bool:
    tails = _tails(path.removesuffix(".py"))
    return any(fnmatchcase(tail, pattern.rstrip("/")) for tail in tails for pattern in patterns)


def _tails(path: str) -> set[str]:
    """The ways to name a file: any run of the parts of its path, such as a folder that it is in."""
    parts = path.split("/")
    return {"/".join(parts[a:b]) for b in range(len(parts) + 1) for a in range(b)}

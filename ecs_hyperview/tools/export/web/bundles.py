"""Packs Python, its libraries and the framework as small and as quick to start as they can be."""

import gzip
import io
import json
import marshal
import re
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path

from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.export.contents import PACKAGE, GameContents
from ecs_hyperview.tools.export.web import toolchain
from ecs_hyperview.tools.export.web.cache import cached, digest, making

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Files = Mapping[str, bytes]
"""Content by path."""

BEST, QUICK = 19, 9
"""Levels of Zstandard: for what is packed once, and for what is packed at every export."""

SELDOM = """__hello__ __phello__ _pydatetime _pyio _pyrepl antigravity bdb cProfile cmd compileall
configparser doctest email filecmp fileinput ftplib getopt getpass html http imaplib mailbox
mimetypes modulefinder multiprocessing netrc optparse pdb pickletools plistlib poplib profile pstats
pty py_compile pyclbr pydoc sched shelve smtplib socketserver sqlite3 symtable tabnanny tarfile this
timeit trace unittest wsgiref xmlrpc zipapp zoneinfo"""
"""Python's modules that go in only if the game imports one of them, or any other library."""
_CODECS = r"encodings/(?!__init__|aliases|ascii|latin_1|utf_|cp437|cp1252|idna|punycode|.*escape)"
_NEVER = r".*/tests?/|.*\.(pyi|pxd|pyx|[cha]|cpp|hpp|pc|typed)$|.*\.dist-info/(RECORD|sboms)"
_NEVER += r"|numpy/(f2py|_pyinstaller|_core/(include|lib)/|_core/_\w+_tests|_core/_simd)"
_UNUSED_BY_US = {
    "numpy": r"numpy/(random|fft|polynomial|testing|linalg/lapack_lite)",
    "PIL": r"PIL/(_imaging(ft|cms|morph|tk)|Image(Cms|Tk|Qt|Win|Show|Grab|Morph)|Pdf)",
}
_TOOLS = r"buildtools/|backends/(desktop|web/page)/|demos/template/"
_TOOLS += "|tools/(export|inspector|pyinstaller)/"

_COMPILER = """
import importlib.util, marshal, sys
done = {}
for name, (source, level) in marshal.load(sys.stdin.buffer).items():
    try:
        code = marshal.dumps(compile(source, name, "exec", dont_inherit=True, optimize=level))
    except SyntaxError:
        continue
    done[name] = importlib.util.MAGIC_NUMBER + bytes([1] + 11 * [0]) + code
sys.stdout.buffer.write(marshal.dumps(done, 4))
"""


def pack(files: Files, level: int = QUICK) -> bytes:
    """A bundle, which page/files.js unpacks. Like files lie together, and so compress better."""
    names = sorted(files, key=lambda name: (name.rpartition(".")[2], name))
    index = json.dumps([(name, len(files[name])) for name in names]).encode()
    options: dict[int, int] = {zstd.CompressionParameter.compression_level: level}
    options[zstd.CompressionParameter.window_log] = 25
    return zstd.compress(b"".join([index, b"\n", *map(files.__getitem__, names)]), options=options)


def python() -> bytes:
    file = toolchain.pyodide() / "pyodide.asm.wasm"
    return _remembered("python", [], lambda: gzip.compress(file.read_bytes(), mtime=0))


def stdlib(game: GameContents, has_libraries: bool) -> bytes:
    """A zip, gzipped as a whole."""
    tops = {name.partition(".")[0] for name in game.imports}
    wants_more = {"urllib", "importlib", "logging", "codecs", *SELDOM.split()} & tops
    is_whole = has_libraries or bool(wants_more) or bool({"decode", "encode"} & game.words)
    dropped = "$^" if is_whole else rf"({'|'.join(SELDOM.split())})[./]|{_CODECS}"

    def make() -> bytes:
        files = _unzipped(toolchain.pyodide() / "python_stdlib.zip")
        kept = {name: data for name, data in files.items() if not re.match(dropped, name)}
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, data in sorted(_compiled(kept, r"(?!_?pyodide/)").items()):
                archive.writestr(zipfile.ZipInfo(name), data)
        return gzip.compress(packed.getvalue(), mtime=0)

    return _remembered("stdlib", [dropped], make)


def libraries(wheels: Iterable[Path], game: GameContents, has_libraries: bool) -> bytes:
    """The wheels' files, but for the parts that neither the game nor the framework uses."""
    tops = {name.partition(".")[0] for name in game.imports}
    unused = [pattern for name, pattern in _UNUSED_BY_US.items() if name not in tops]
    if "PIL" not in tops and not any(data[8:12] == b"WEBP" for data in game.files.values()):
        unused.append("PIL/_webp")
    dropped = "|".join([_NEVER, *([] if has_libraries else unused)])
    wheels = sorted(wheels)

    def make() -> bytes:
        files = {name: data for wheel in wheels for name, data in _unzipped(wheel).items()}
        kept = {name: data for name, data in files.items() if not re.match(dropped, name)}
        return pack(_compiled(kept, "(numpy|PIL|shapely|contourpy)/"), BEST)

    return _remembered("libraries", [dropped, *map(Path.read_bytes, wheels)], make)


def engine(extensions: Mapping[str, Path], game: GameContents) -> bytes:
    """The framework, with the demos if the game is one or uses them."""
    files = {name: path.read_bytes() for name, path in extensions.items()}
    has_demos = game.demo or any(it.startswith(f"{PACKAGE}.demos") for it in game.imports)
    dropped = _TOOLS if has_demos else f"{_TOOLS}|demos/"
    if game.demo:
        used = "|".join(map(re.escape, sorted(game.shared_assets)))
        dropped += rf"|demos/assets/(?!({used})$)|demos/(?!assets/|pilots/|__init__|{game.demo}\b)"
    if not any(re.match(rf"{PACKAGE}\.(tools|testing)", it) for it in game.imports):
        dropped += "|tools/(cli|check)/"
    files |= {
        name: path.read_bytes()
        for name, path in package_files().items()
        if not re.match(dropped, name)
    }
    files = {f"{PACKAGE}/{name}": data for name, data in files.items()}

    def make() -> bytes:
        # The kernel's loader hashes its source, and the list of demos reads theirs.
        source = {
            it: data for it, data in files.items() if re.match(r"\w+/(kernel/\w+|demos)/", it)
        }
        rest = {name: data for name, data in files.items() if name not in source}
        return pack(source | _compiled(rest, ""), BEST)

    return _remembered("engine", [part for item in sorted(files.items()) for part in item], make)


def package_files() -> dict[str, Path]:
    """The framework's source and data, by path in the package, however it was installed."""
    found = {}
    for part in ("", "components", "demos", "systems"):
        spec = find_spec(f"{PACKAGE}.{part}".rstrip("."))
        root = Path(spec.origin if spec and spec.origin else "").parent
        for path in root.rglob("*"):
            name = Path(part, path.relative_to(root)).as_posix()
            if path.is_file() and not re.search(r"\.(pyc|pyi|so|pyd)$|(^|/)\.", name):
                found[name] = path
    return found


def _compiled(files: Files, without_docs: str) -> dict[str, bytes]:
    """Byte code in place of each module, since compiling in the page would take seconds."""
    modules = {
        name: (data, 2 if re.match(without_docs, name) else 0)
        for name, data in files.items()
        if name.endswith(".py")
    }
    command = [
        str(toolchain.tool("python")),
        "-I",
        "-Wignore",
        "-Xno_debug_ranges",
        "-c",
        _COMPILER,
    ]
    done = subprocess.run(command, input=marshal.dumps(modules, 4), capture_output=True)
    if done.returncode:
        raise HyperViewError(f"could not compile to byte code: {done.stderr.decode()}")
    codes = marshal.loads(done.stdout)
    return {name + "c" * (name in codes): codes.get(name, data) for name, data in files.items()}


def _unzipped(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def _remembered(kind: str, inputs: list[str | bytes], make: Callable[[], bytes]) -> bytes:
    key = digest(toolchain.PYODIDE, str(BEST), Path(__file__).read_bytes(), *inputs)
    if not (file := cached("bundles", f"{kind}-{key}")).exists():
        print(f"Packing {kind}", file=sys.stderr)
        with making(file) as draft:
            draft.write_bytes(make())
    return file.read_bytes()

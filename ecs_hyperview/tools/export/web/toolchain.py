"""Pyodide, from npm, and a compiler for it, from conda-forge. Each is fetched on first use."""

import asyncio
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.export.web.cache import cached, digest, making, run, unpack

PYODIDE = "314.0.8"
"""Pinned, because the page uses its `_module`, and every wheel is built for its ABI."""
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
SUFFIX = ".cpython-314-wasm32-emscripten.so"
EMSCRIPTEN = "4.0.9"

_COMPILE = """
-target wasm32-unknown-emscripten -Xclang -iwithsysroot/include/compat -DEMSCRIPTEN -DNDEBUG -fPIC
-fvisibility=hidden -ffp-contract=off -fwasm-exceptions -mllvm -wasm-enable-sjlj
-mllvm -wasm-use-legacy-eh -w
"""
_LINK = """
-shared --experimental-pic --unresolved-symbols=import-dynamic --import-memory --no-export-dynamic
--export=__wasm_call_ctors --export-if-defined=__wasm_apply_data_relocs --strip-debug
--compress-relocations -rpath $ORIGIN
"""
# What Python's headers need of Pyodide's `sysconfig.get_config_vars()`.
_CONFIG = """
ALIGNOF_LONG=4 ALIGNOF_MAX_ALIGN_T=8 ALIGNOF_SIZE_T=4 DOUBLE_IS_LITTLE_ENDIAN_IEEE754=1
HAVE_BUILTIN_ATOMIC=1 HAVE_PTHREAD_H=1 HAVE_SSIZE_T=1 HAVE_STD_ATOMIC=1 HAVE_SYS_TYPES_H=1
HAVE_PROTOTYPES=1
HAVE_UNISTD_H=1 HAVE_WCHAR_H=1 PTHREAD_KEY_T_IS_COMPATIBLE_WITH_INT=1 PYLONG_BITS_IN_DIGIT=30
SIZEOF_DOUBLE=8 SIZEOF_FLOAT=4 SIZEOF_INT=4 SIZEOF_LONG=4 SIZEOF_LONG_DOUBLE=16 SIZEOF_LONG_LONG=8
SIZEOF_OFF_T=8 SIZEOF_PID_T=4 SIZEOF_SHORT=2 SIZEOF_SIZE_T=4 SIZEOF_TIME_T=8 SIZEOF_UINTPTR_T=4
SIZEOF_VOID_P=4 SIZEOF_WCHAR_T=4 SIZEOF__BOOL=1 STDC_HEADERS=1 WITH_DOC_STRINGS=1 _GNU_SOURCE=1
"""


def prefix() -> Path:
    """A conda environment with Emscripten's clang, Node, and the Python that Pyodide is."""
    packages = [f"emscripten={EMSCRIPTEN}", f"python={PYTHON}", "glslang"]
    folder = cached(f"tools-{digest(*packages)[:8]}")
    # An environment cannot be moved, so a mark says that it is whole.
    if not (mark := folder / "installed").exists():
        import rattler

        async def install() -> None:
            system = rattler.VirtualPackage.detect()
            records = await rattler.solve(["conda-forge"], packages, virtual_packages=system)
            await rattler.install(records, folder, cache_dir=cached("conda"))

        print(f"Fetching a compiler for WebAssembly into {folder}, once.", file=sys.stderr)
        try:
            asyncio.run(install())
        except Exception as error:  # Its errors share no base class.
            raise HyperViewError(f"could not fetch from conda-forge: {error}") from None
        mark.touch()
    return folder


def tool(name: str) -> Path:
    root = prefix()
    found = shutil.which(name, path=os.pathsep.join(map(str, _program_folders(root))))
    if found is None:
        raise HyperViewError(f"{name} is missing from {root}; delete that folder, and try again")
    return Path(found)


def npm_package(name: str, version: str, sha256: str) -> Path:
    """The unpacked files of one package, without its dependencies."""
    if not (folder := cached(f"{name}-{version}")).exists():
        with making(folder) as draft:
            scratch = draft.parent
            run(tool("npm"), "pack", f"{name}@{version}", cwd=scratch, path=tool("node").parent)
            unpack(next(scratch.glob("*.tgz")), sha256, draft)
    return folder


def pyodide() -> Path:
    return npm_package("pyodide", PYODIDE, PYODIDE_SHA256)


def compile_c(source: Path, target: Path, flags: Sequence[str]) -> Path:
    """C or C++ to an object file. emcc is passed over: its binaryen is too old for its clang."""
    sysroot = tool("clang").parents[1] / "lib" / f"emscripten-{EMSCRIPTEN}" / "cache" / "sysroot"
    includes = [f"--sysroot={sysroot}", f"-I{_python_headers()}"]
    run(tool("clang"), *_COMPILE.split(), *includes, *flags, "-c", source, "-o", target)
    return target


def compile_all(title: str, sources: Iterable[Path], flags: Sequence[str]) -> list[Path]:
    """Side by side. An object file is kept beside its source, so a build that stops goes on."""

    def one(source: Path) -> Path:
        if not (target := source.with_name(f"{source.name}.o")).exists():
            compile_c(source, target, flags)  # clang removes its output if it fails.
        return target

    files = sorted(sources)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(tqdm(pool.map(one, files), title, len(files), mininterval=1))


def link(objects: Sequence[Path], target: Path, exports: Iterable[str]) -> None:
    """Makes a side module. A missing symbol shows only when it is loaded."""
    names = [f"--export-if-defined={name}" for name in exports]
    run(tool("wasm-ld"), *_LINK.split(), *names, *objects, "-o", target)


def _program_folders(root: Path) -> list[Path]:
    return [root / "bin", root / "Library" / "bin", root]


def _python_headers() -> Path:
    if not (folder := cached(f"include-{digest(PYTHON, _CONFIG)}")).exists():
        with making(folder) as draft:
            ask = "import sysconfig; print(sysconfig.get_path('include'))"
            shutil.copytree(run(tool("python"), "-I", "-c", ask).strip(), draft)
            lines = (f"#define {pair.replace('=', ' ')}\n" for pair in _CONFIG.split())
            (draft / "pyconfig.h").write_text("".join(lines))
    return folder

"""Compiles the framework's own extensions to WebAssembly: the kernel, and the sound decoders."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from ecs_hyperview.buildtools.building import cythonize
from ecs_hyperview.buildtools.joining import join
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.kernel import sources
from ecs_hyperview.tools.export.web.cache import cached, digest, making, source_package
from ecs_hyperview.tools.export.web.toolchain import PYODIDE, SUFFIX, compile_c, link, prefix

MINIAUDIO = "1.73", "6652da7e60fabde24d4f3b56c062d4be5f3bfb626818c5a2877f2c782d6e2c4f"
_FLAGS = ["-O2", "-fno-math-errno", "-fwrapv", "-fno-strict-aliasing"]


def extensions() -> dict[str, Path]:
    """The file of each, by its path in the package. Only what has changed is built."""
    units = {}
    for name in sources.units():
        file = f"_{name}-{sources.fingerprint(sources.KERNEL / name)}-optimized{SUFFIX}"
        units[name] = cached(f"kernel-{PYODIDE}", file)
    if stale := [name for name, file in units.items() if not file.exists()]:
        prefix()
        stale.sort(key=lambda name: -len(sources.files(sources.KERNEL / name)))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            built = pool.map(lambda name: _build_unit(name, units[name]), stale)
            list(tqdm(built, "Compiling the kernel", len(stale)))
    found = {f"kernel/{name}/{file.name}": file for name, file in units.items()}
    return found | {"backends/web/miniaudio.so": _decoders()}


def _build_unit(name: str, target: Path) -> None:
    with making(target) as draft:
        main = join(sources.KERNEL / name, draft.with_name("source"), False)
        if sources.fingerprint(sources.KERNEL / name) not in target.name:
            raise HyperViewError(f"the kernel's {name} changed while it was being built; try again")
        cythonize(main, f"ecs_hyperview.kernel.{name}.{main.stem}", False, False)
        compiled = compile_c(main.with_suffix(".c"), main.with_suffix(".o"), _FLAGS)
        link([compiled], draft, [f"PyInit_{main.stem}"])


def _decoders() -> Path:
    source = Path(__file__).with_name("decoders.c")
    target = cached(f"kernel-{PYODIDE}", f"decoders-{digest(source.read_bytes(), *MINIAUDIO)}.so")
    if not target.exists():
        flags = ["-Os", f"-I{source_package('miniaudio', *MINIAUDIO) / 'miniaudio'}"]
        with making(target) as draft:
            names = [f"sound_{verb}" for verb in ("open", "seek", "read", "close")]
            link([compile_c(source, draft.with_suffix(".o"), flags)], draft, names)
    return target

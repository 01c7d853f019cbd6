"""Joins a unit's modules into one Cython file, so that C functions inline across them."""

import ast
import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from .layout import PACKAGE, BuildError, sources
from .lowering import Constant, constants_of, is_extension_type, lower
from .traps import Traps


def join(unit: Path, folder: Path, checked: bool) -> Path:
    """Writes the unit as Cython into `folder`, and returns the file to compile.

    Each module keeps its name and its line numbers, for the sake of errors and tracebacks.
    """
    common = unit.parent / sources.COMMON
    paths = {
        f"{PACKAGE}.{sources.module_name(path, unit.parent)}": path
        for path in sources.files(unit) + sources.files(common)
        if path.suffix == ".py"
    }
    texts = {name: path.read_text("utf-8") for name, path in paths.items()}
    trees = {name: ast.parse(text, paths[name]) for name, text in texts.items()}
    order = _in_order([name for name in paths if unit in paths[name].parents], trees, paths)
    _refuse_clashes({paths[name]: trees[name] for name in order})

    native = [common / "native.pxi", common / ("checked.pxi" if checked else "pointers.pxi")]
    parts = {f"{sources.COMMON}/{path.name}": path.read_text("utf-8") for path in native}
    classes = {n.name for name in order for n in trees[name].body if is_extension_type(n)}
    for twin in filter(Path.exists, (paths[name].with_suffix(".pxi") for name in order)):
        classes.update(re.findall(r"^cdef class (\w+)", twin.read_text("utf-8"), re.MULTILINE))
    constants: dict[str, Constant] = {}
    traps = Traps(trees.values())
    for name in order:
        path, twin = paths[name], paths[name].with_suffix(".pxi")
        if twin.exists():
            parts[twin.relative_to(unit.parent).as_posix()] = twin.read_text("utf-8")
        else:
            constants |= constants_of(trees[name], constants)
            if found := traps.find(trees[name], constants):
                raise BuildError("\n".join(f"{path}:{line}: {problem}" for line, problem in found))
            dropped = _inner_imports(trees[name], paths)
            text = lower(texts[name], trees[name], dropped, constants, classes)
            parts[path.relative_to(unit.parent).as_posix()] = text
    for name, text in parts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    main = folder / f"_{unit.name}.pyx"
    main.write_text("cimport cython\n" + "".join(f'include "{name}"\n' for name in parts))
    return main


def _inner_imports(tree: ast.Module, paths: dict[str, Path]) -> list[ast.ImportFrom]:
    return [n for n in ast.walk(tree) if isinstance(n, ast.ImportFrom) and n.module in paths]


def _in_order(own: list[str], trees: dict[str, ast.Module], paths: dict[str, Path]) -> list[str]:
    """The unit's modules and the common ones that they need, each after those that it imports."""
    needs: dict[str, list[str]] = {}
    waiting = own.copy()
    while waiting:
        name = waiting.pop(0)
        imports = _inner_imports(trees[name], paths)
        for node in imports:
            if any(alias.asname for alias in node.names):
                raise BuildError(f"{paths[name]}:{node.lineno}: `as` cannot rename within a unit")
        needs[name] = [str(node.module) for node in imports if node in trees[name].body]
        waiting += [other for other in needs[name] if other not in needs]
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        raise BuildError(f"these modules import one another: {error.args[1]}") from None


def _refuse_clashes(trees: dict[Path, ast.Module]) -> None:
    homes: dict[str, Path] = {}
    for path, tree in trees.items():
        for node in tree.body:
            names = [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else []
            if isinstance(node, ast.Assign | ast.AnnAssign):
                found = [n for n in ast.walk(node) if isinstance(n, ast.Name)]
                names = [n.id for n in found if isinstance(n.ctx, ast.Store) and n.id != "__all__"]
            for name in names:
                if homes.setdefault(name, path) != path:
                    raise BuildError(
                        f"{homes[name]} and {path} both define {name}, "
                        "but the modules of a unit share one namespace"
                    )

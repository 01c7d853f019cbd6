"""The game's own source, compiled so that a RunProbe sees its calls, powers and loops."""

import ast
import builtins
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from ecs_hyperview.tools.check.findings import Place
from ecs_hyperview.tools.check.probe import RunProbe

_PROBE = "__hyperview_probe__"
_OPERATORS = {ast.Pow: "power", ast.Mult: "product", ast.MatMult: "matrix_product"}
_LONGEST_QUOTE = 60
_FRAMEWORK = Path(__file__).resolve().parents[2]


class ProbeSite(NamedTuple):
    place: Place
    text: str


class GameSource:
    """The script, and the modules in its folder and below."""

    def __init__(self, script: Path) -> None:
        self.sites: list[ProbeSite] = []
        self.trees: dict[str, ast.Module] = {}
        """Each file as it was written."""
        self._folder = script.resolve().parent
        self._compiled: dict[str, CodeType] = {}

    def compiled(self, file: str) -> CodeType:
        if file not in self._compiled:
            text = Path(file).read_bytes()
            self.trees[file] = ast.parse(text, file)
            tree = _Instrumenter(file, self.sites).visit(ast.parse(text, file))
            ast.fix_missing_locations(tree)
            self._compiled[file] = compile(tree, file, "exec", dont_inherit=True)
        return self._compiled[file]

    def modules(self) -> list[ModuleType]:
        loaded = list(sys.modules.values())
        return [it for it in loaded if getattr(it, "__dict__", {}).get("__file__") in self.trees]

    @contextmanager
    def probed(self, probe: RunProbe) -> Iterator[None]:
        """Within the block, the game's modules are imported afresh, and report to the probe."""
        setattr(builtins, _PROBE, probe)
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            for module in self.modules():
                sys.modules.pop(module.__name__, None)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        if not self._is_games(name, Path(spec.loader.path).resolve()):
            return None
        spec.loader = _InstrumentingLoader(self, name, spec.loader.path)
        return spec

    def _is_games(self, name: str, file: Path) -> bool:
        if name.split(".")[0] == _FRAMEWORK.name and name.split(".")[1:2] != ["demos"]:
            return False
        if not file.is_relative_to(self._folder) or name.split(".")[0] in sys.stdlib_module_names:
            return False
        return not {"site-packages", "dist-packages"} & {*file.relative_to(self._folder).parts}


class _InstrumentingLoader(SourceFileLoader):
    def __init__(self, source: GameSource, name: str, path: str) -> None:
        super().__init__(name, path)
        self._source = source

    def get_code(self, fullname: str) -> CodeType:
        return self._source.compiled(self.path)


class _Instrumenter(ast.NodeTransformer):
    """Turns `f(x)` into `probe.callee(site, f)(x)`, and operators and iterables likewise."""

    def __init__(self, file: str, sites: list[ProbeSite]) -> None:
        self._file, self._sites = file, sites

    def visit_Call(self, node: ast.Call) -> ast.AST:
        site = self._site(node)
        keys = [(it, self._site(it)) for it in node.keywords if it.arg == "key"]
        is_map = ast.unparse(node.func) == "map" and node.args
        mapped = self._site(node) if is_map and not isinstance(node.args[0], ast.Starred) else None
        self.generic_visit(node)
        node.func = _through("callee", site, node.func)
        for keyword, own in keys:
            keyword.value = _through("callee", own, keyword.value)
        if mapped is not None:
            node.args[0] = _through("callee", mapped, node.args[0])
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if (method := _OPERATORS.get(type(node.op))) is None:
            return self.generic_visit(node)
        return _through(method, self._site(node), self.visit(node.left), self.visit(node.right))

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        # In any other target a call may stand, which must not run twice.
        is_plain = not any(isinstance(it, ast.Call) for it in ast.walk(node.target))
        if not (is_plain and isinstance(node.op, ast.Pow)):
            return self.generic_visit(node)
        old = ast.parse(ast.unparse(node.target), mode="eval").body
        for part in ast.walk(old):
            ast.copy_location(part, node)
        value = _through("power", self._site(node), old, self.visit(node.value))
        return ast.copy_location(ast.Assign([node.target], value), node)

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        site = self._site(node.iter)
        self.generic_visit(node)
        node.iter = _through("iterable", site, node.iter)
        return node

    visit_comprehension = visit_For

    def visit_Starred(self, node: ast.Starred) -> ast.AST:
        if isinstance(node.ctx, ast.Load):
            node.value = _through("iterable", self._site(node), self.visit(node.value))
        return node

    def _site(self, node: ast.expr | ast.keyword | ast.stmt) -> int:
        text = ast.unparse(node)
        text = text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
        self._sites.append(ProbeSite(Place(self._file, node.lineno), text))
        return len(self._sites) - 1


def _through(method: str, site: int, *values: Any) -> ast.Call:
    function = ast.Attribute(ast.Name(_PROBE, ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(function, [ast.Constant(site), *values], []), values[0])

"""Writes the stubs that show type checkers and editors what ecs_hyperview/features.py lists."""

from pathlib import Path

from ecs_hyperview.features import FEATURES, NAMES, PACKAGE, PLUGINS

FOLDER = Path(__file__).resolve().parents[1] / PACKAGE
HEADER = "# Written by scripts/stubs.py from features.py.\n# ruff: noqa\n# fmt: off\n"


def exporting(imports: dict[str, str]) -> list[str]:
    names = sorted(imports)
    return [*map(imports.__getitem__, names), "__all__ = [", *(f'    "{n}",' for n in names), "]"]


def stubs() -> dict[Path, str]:
    names = {name: f"from {PACKAGE}.{module} import {name}" for name, module in NAMES.items()}
    names |= {name: f"from {PACKAGE} import {name}" for name in ("math", "net", "plugins", "ui")}
    plugins = {
        name: f"from {PACKAGE}.{it.module} import install as {name}" for name, it in PLUGINS.items()
    }
    imports, members = [f"from {PACKAGE}.core.world import World"], []
    for it in FEATURES:
        alias = "_" + it.module.replace(".", "_")
        if it.verbs or it.resource:
            imports.append(f"import {PACKAGE}.{it.module} as {alias}")
        members += [f"    {verb} = {alias}.{verb}" for verb in it.verbs.split()]
        if it.resource:
            getter = f"    def {it.resource.lower()}(self) -> {alias}.{it.resource}: ..."
            members += ["    @property", getter]
    files = {
        "__init__.pyi": exporting(names),
        "plugins.pyi": exporting(plugins),
        "app/verbs.pyi": [*imports, "class Verbs(World):", *members],
    }
    return {FOLDER / name: HEADER + "\n".join(lines) + "\n" for name, lines in files.items()}


if __name__ == "__main__":
    for path, text in stubs().items():
        path.write_text(text, "utf-8")

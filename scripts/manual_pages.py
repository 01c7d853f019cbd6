"""Gathers the site's pages: those of docs/, the API, and the source files that they link to."""

import ast
import posixpath
import re
import runpy
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = "ecs_hyperview"
LINK = re.compile(r"(?<=\]\()\.\./[^)#]*")
UNSEARCHED = "---\nsearch: {exclude: true}\n---\n"


def public_names(path: str) -> list[str]:
    """The `__all__` of a module of the package, read without importing it."""
    tree = ast.parse((ROOT / PACKAGE / path).read_text("utf-8"))
    return [
        name
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign | ast.AugAssign) and ast.unparse(node).startswith("__all__")
        for name in ast.literal_eval(node.value)
    ]


def api_page(title: str, opening: str, names: Iterable[str], inherited: bool = True) -> str:
    options = f"    options:\n      inherited_members: {str(inherited).lower()}\n"
    entries = [f"::: {PACKAGE}.{name}\n{options}" for name in names]
    return "\n".join([f"# {title}\n\n{opening}\n", *entries])


def api_pages() -> dict[str, str]:
    """Every public name but those in docs/reference.md, whose tables suit fields better."""
    tabled = re.findall(r"^### (\w+)$", (ROOT / "docs/reference.md").read_text("utf-8"), re.M)
    elsewhere = {*tabled, "Scene", "World", "math", "plugins", "ui"}
    rest = [name for name in public_names("__init__.pyi") if name not in elsewhere]

    def within(module: str, path: str) -> list[str]:
        return [f"{module}.{name}" for name in public_names(path)]

    features = runpy.run_path(str(ROOT / PACKAGE / "features.py"))["FEATURES"]
    verbs = {verb: f"{it.module}.{verb}" for it in features for verb in it.verbs.split()}

    return {
        "scene": api_page(
            "Scene and World",
            "A `Scene` has all that a `World` has, as well as its own members. Its settings, such "
            "as `gravity` and `background`, are attributes too, which you may write.",
            ["Scene", "World"],
            inherited=False,
        )
        + api_page(
            "The features' methods",
            "A `Scene` has each of these as a method, which is called without `world`.",
            [verbs[verb] for verb in sorted(verbs)],
        ),
        "functions": api_page(
            "Functions", "Each is in `hv`.", [name for name in rest if name.islower()]
        ),
        "classes": api_page(
            "Other classes and types",
            "Resources, systems, errors and the rest of `hv`.",
            [name for name in rest if not name.islower()],
        ),
        "ui": api_page(
            "hv.ui",
            "[Menus](../menus.md) shows these in use.",
            within("ui", "systems/ui/__init__.py"),
        ),
        "plugins": api_page(
            "hv.plugins",
            "[Plugins](../plugins.md) shows these in use.",
            within("plugins", "plugins.pyi"),
        ),
        "testing": api_page(
            "ecs_hyperview.testing",
            "[Testing a game](../testing.md) shows these in use.",
            within("testing", "testing.py"),
        ),
    }


def listings(path: Path) -> Iterator[str]:
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file == path or file.suffix in (".py", ".toml"):
            name, text = file.relative_to(ROOT).as_posix(), file.read_text("utf-8")
            yield f'````{file.suffix[1:]} title="{name}"\n{text}````\n'


def with_sources(name: str, text: str) -> dict[str, str]:
    """A page, and one more for each file outside docs/ that it links to, by their names."""
    pages = {}

    def to_listing(link: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join("docs", posixpath.dirname(name), link[0]))
        if path.startswith("docs/") or not (ROOT / path).exists():
            return link[0]
        listing = f"source/{path}.md"
        pages[listing] = "\n".join([UNSEARCHED, f"# {path}\n", *listings(ROOT / path)])
        return "../" * name.count("/") + listing

    pages[name] = LINK.sub(to_listing, text)
    return pages


def add_exports(folder: Path, exports: Path) -> None:
    """Copies in each demo that has been exported for the web, and links its row of the gallery."""
    gallery = (folder / "gallery.md").read_text("utf-8")
    for page in sorted(exports.glob("*/index.html")):
        name = page.parent.name
        shutil.copytree(page.parent, folder / "play" / name)
        row = rf"(?m)^(.*\[`{re.escape(name)}`\].*) \|$"
        gallery = re.sub(row, rf"\1 [Play it here](play/{name}/index.html). |", gallery)
    (folder / "gallery.md").write_text(gallery, "utf-8")


def gather(folder: Path) -> None:
    """Makes `folder` anew, with all that the site is built from."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "docs", folder)
    add_exports(folder, ROOT / "build" / "play")
    pages = {f"api/{name}.md": text for name, text in api_pages().items()}
    pages["site.css"] = ".doc-signature pre > code { white-space: pre-wrap; }\n"
    for page in folder.rglob("*.md"):
        pages |= with_sources(page.relative_to(folder).as_posix(), page.read_text("utf-8"))
    for name, text in pages.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")

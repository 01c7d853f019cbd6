"""Every program in the docs runs, and every link leads somewhere."""

import multiprocessing
import re
import runpy
from pathlib import Path

import pytest
from doc_programs import run_program

from ecs_hyperview.testing import check_game

ROOT = Path(__file__).resolve().parents[1]
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *MANUAL]


def label(page):
    return page.relative_to(ROOT).with_suffix("").as_posix().removeprefix("docs/")


def programs(page):
    """Each Python block; the one before it, which tests may import; and the files that it needs."""
    text = page.read_text("utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```$", text, re.S | re.M)
    files = re.findall(r"Save this as `(\w+\.toml)`.*?^```toml\n(.*?)^```$", text, re.S | re.M)
    for number, (before, block) in enumerate(zip(["", *blocks], blocks, strict=False), 1):
        yield pytest.param(block, before, files, id=f"{label(page)}-{number}")


@pytest.fixture(scope="module")
def processes():
    """Starts each process as a copy of one that has imported the package, and drawn nothing."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["ecs_hyperview", "pytest"])
    return context


def outcome(processes, program, folder):
    """The exit status of a program that is run in that folder, and what it printed."""
    script, log = folder / "game.py", folder / "output.txt"
    script.write_text(program, "utf-8")
    process = processes.Process(target=run_program, args=(script, log))
    process.start()
    process.join(300)
    process.kill()
    return process.exitcode, log.read_text("utf-8", "replace")


@pytest.mark.parametrize(
    ("program", "before", "files"), [p for page in PAGES for p in programs(page)]
)
def test_a_program_runs(processes, program, before, files, tmp_path):
    for name, text in files:
        (tmp_path / name).write_text(text, "utf-8")
    if game := re.match(r"from (\w+) import .*\bbuild\b", program):
        (tmp_path / f"{game[1]}.py").write_text(before, "utf-8")
    status, output = outcome(processes, program, tmp_path)
    assert status == 0, output


@pytest.mark.parametrize(
    "program",
    [
        "print(1 / 0)",
        "def test_it():\n    print(1 / 0)",
        "import ecs_hyperview as hv\ns = hv.Scene()\ns.after(4, lambda: 1 / 0)\ns.run()",
    ],
)
def test_a_broken_program_is_noticed(processes, program, tmp_path):
    status, output = outcome(processes, program, tmp_path)
    assert status == 1
    assert "ZeroDivisionError" in output


@pytest.mark.slow
@pytest.mark.desktop
@pytest.mark.parametrize(
    "page", [ROOT / "docs/tutorial.md", *sorted(ROOT.glob("docs/guides/*.md"))], ids=label
)
def test_a_game_that_beginners_copy_passes_the_check(page, tmp_path):
    *_, game = (it.values[0] for it in programs(page) if ".run()" in it.values[0])
    (tmp_path / "game.py").write_text(game, "utf-8")
    check_game(tmp_path / "game.py", steps=30)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=label)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for link in re.findall(r"\]\(([^):]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_or_the_manuals_first_page_lists_every_page():
    index = ROOT / "docs" / "index.md"
    lists = (ROOT / "README.md").read_text("utf-8").replace("(docs/", "(")
    lists += index.read_text("utf-8")
    names = [label(page) for page in MANUAL if page != index]
    assert [name for name in names if f"({name}.md)" not in lists] == []


def test_the_sites_navigation_has_every_page():
    listed = re.findall(r"([\w/-]+)\.md", (ROOT / "mkdocs.yml").read_text("utf-8"))
    assert [label(page) for page in MANUAL if label(page) not in listed] == []


def test_each_picture_of_the_manual_is_taken_from_a_page_that_shows_it():
    shots = runpy.run_path(str(ROOT / "scripts" / "manual_pictures.py"))["SHOTS"]
    in_a_window = ("inspector", "profiler")  # By scripts/inspector_pictures.py.
    assert {path.stem for path in ROOT.glob("docs/pictures/manual/*")} == {*shots, *in_a_window}
    for name, shot in shots.items():
        assert f"pictures/manual/{name}.png)" in (ROOT / "docs" / shot.page).read_text("utf-8")

import json

import pytest
import shapely
from PIL import Image

from ecs_hyperview.tools.cli.commands.trace import BORDER, LINE
from ecs_hyperview.tools.cli.main import main


@pytest.fixture(autouse=True)
def pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image = Image.new("RGBA", (40, 20))
    image.save("clear.png")
    image.paste("red", (20, 5, 35, 15))
    image.paste("red", (0, 0, 5, 5))
    image.save("two.png")


def test_it_prints_the_points(capsys):
    assert main(["trace", "two.png"]) == 0
    heading, points = capsys.readouterr().out.splitlines()
    assert heading == "two.png: 40x20, 4 points, area 150"
    assert points == "[(20, 5), (35, 5), (35, 15), (20, 15)]"


def test_json_lists_the_pieces_largest_first(capsys):
    main(["trace", "two.png", "--json", "--all-pieces"])
    report = json.loads(capsys.readouterr().out)
    assert [shapely.Polygon(piece).area for piece in report["pieces"]] == [150, 25]
    assert (report["points"], report["area"]) == (report["pieces"][0], 175)


def test_the_screenshot_shows_the_outline_over_the_picture():
    main(["trace", "two.png", "--screenshot", "out.png"])
    shot, zoom = Image.open("out.png"), 16
    assert shot.getpixel((BORDER + 25 * zoom, BORDER + 5 * zoom)) == LINE
    assert shot.getpixel((BORDER + 25 * zoom, BORDER + 10 * zoom)) == (255, 0, 0)


def test_a_transparent_picture_says_what_it_collides_as(capsys):
    assert main(["trace", "clear.png", "--screenshot", "out.png"]) == 0
    assert "its box" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tow.png"], "not found"),
        (["two.png", "--epsilon", "-1"], "epsilon"),
        (["two.png", "--screenshot", "two.png"], "overwrite"),
        (["two.png", "--screenshot", "out.what"], "out.what"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(capsys, arguments, cause):
    assert main(["trace", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line

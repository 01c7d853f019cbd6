"""Print the outline that a picture collides with, and draw it over the picture."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

import shapely
from PIL import Image, ImageDraw

from ecs_hyperview.app.outputs import check_output, write_picture
from ecs_hyperview.assets.finding import find_file
from ecs_hyperview.assets.images.decoding import read_image
from ecs_hyperview.assets.images.tracing import trace_picture
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.errors import HyperViewError

Points = list[tuple[float, float]]

SHOWN_SIDE = 640
"""Pixels. A smaller picture is enlarged by a whole number toward this size."""
BORDER = 16
"""Pixels around the picture, so that an outline along its edge shows whole."""
CHECK = 16
"""Pixels in a square of the pattern that shows through transparency."""
LINE, CORNER, CHECKS = (60, 255, 120), (255, 255, 255), ((52, 56, 70), (64, 68, 84))


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("image", metavar="IMAGE")
    add("--json", action="store_true", help="print the outline as JSON")
    add("--screenshot", type=Path, metavar="OUT", help="write the picture with its outline")
    add("--alpha-min", type=int, default=128, metavar="N", help="least solid alpha (128)")
    add("--epsilon", type=float, default=1.0, metavar="PIXELS", help="tolerance (1)")
    add("--max-points", type=int, default=48, metavar="N", help="0 for no limit (48)")
    add("--all-pieces", action="store_true", help="trace every piece, not only the largest")


def main(args: argparse.Namespace) -> int:
    path = find_file(args.image, kind="image")
    if args.screenshot:
        check_output(args.screenshot, [path])
    picture = Picture.of(read_image(path))
    settings = (args.alpha_min, args.epsilon, args.max_points or None, args.all_pieces)
    try:
        outline = trace_picture(picture, *settings)
    except ValueError as error:
        raise HyperViewError(str(error)) from None
    parts = [] if outline.is_empty else list(shapely.get_parts(outline))
    pieces = [list(part.exterior.coords)[:-1] for part in sorted(parts, key=lambda p: -p.area)]
    if args.screenshot:
        # Standard output holds only the outline, so that it can be piped.
        with redirect_stdout(sys.stderr):
            write_picture(args.screenshot, _drawn_over(picture, pieces))
    report = _as_json if args.json else _as_text
    print(report(args.image, picture, pieces, outline.area))
    return 0


def _as_json(name: str, picture: Picture, pieces: list[Points], area: float) -> str:
    size = {"width": int(picture.width), "height": int(picture.height)}
    points = pieces[0] if pieces else []
    return json.dumps({"image": name, **size, "area": area, "points": points, "pieces": pieces})


def _as_text(name: str, picture: Picture, pieces: list[Points], area: float) -> str:
    heading = f"{name}: {picture.width:g}x{picture.height:g}"
    if not pieces:
        return f"{heading}, no solid pixels, so it collides as its box"
    lines = [f"{heading}, {sum(map(len, pieces))} points, area {area:.10g}"]
    for piece in pieces:
        lines.append("[" + ", ".join(f"({x:.10g}, {y:.10g})" for x, y in piece) + "]")
    return "\n".join(lines)


def _drawn_over(picture: Picture, pieces: list[Points]) -> Image.Image:
    image = Image.fromarray(picture.pixels)
    zoom = max(1, SHOWN_SIDE // max(image.size))
    image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
    canvas = Image.new("RGB", (image.width + 2 * BORDER, image.height + 2 * BORDER), CHECKS[0])
    for y in range(0, canvas.height, CHECK):
        for x in range(y % (2 * CHECK), canvas.width, 2 * CHECK):
            canvas.paste(CHECKS[1], (x, y, x + CHECK, y + CHECK))
    canvas.paste(image, (BORDER, BORDER), image)
    draw = ImageDraw.Draw(canvas)
    for piece in pieces:
        corners = [(BORDER + x * zoom, BORDER + y * zoom) for x, y in piece]
        draw.line([*corners, corners[0]], LINE, width=2)
        for corner in corners:
            draw.circle(corner, 3, CORNER)
    return canvas

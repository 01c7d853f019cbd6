"""Writes small LDtk projects for tests, and draws a level straight from its file as an oracle."""

import json

import numpy as np
from PIL import Image, ImageOps
from tiled_maps import sheet_pixels

VALUES = [
    {"value": 2, "identifier": "water", "color": "#0000FF", "groupUid": 0},
    {"value": 1, "identifier": "rock", "color": "#FF0000", "groupUid": 1},
    {"value": 7, "identifier": None, "color": "#00FF00", "groupUid": 1},
]
LAYER_UIDS = {"Ground": 1, "Art": 2, "Things": 3, "Fine": 4, "Moss": 5}


def tile(number, x, y, flips=0, alpha=1):
    source = [number % 4 * 16, number // 4 * 16]
    return {"px": [x, y], "src": source, "f": flips, "t": number, "a": alpha}


def layer(name, kind, grid=16, **fields):
    size = {"__gridSize": grid, "__cWid": 64 // grid, "__cHei": 48 // grid}
    names = {"__identifier": name, "__type": kind, "layerDefUid": LAYER_UIDS[name]}
    return {**names, **size, "__opacity": 1, "visible": True, **fields}


def tiles(*records, name="Art", **fields):
    return layer(name, "Tiles", gridTiles=list(records), **{"__tilesetDefUid": 9, **fields})


def int_grid(rows, *drawn, name="Ground"):
    pictures = {"__tilesetDefUid": 9, "autoLayerTiles": list(drawn)} if drawn else {}
    values = np.ravel(rows).tolist()
    return layer(name, "IntGrid", 64 // len(rows[0]), intGridCsv=values, **pictures)


def fields(**given):
    return [{"__identifier": k, "__type": kind, "__value": v} for k, (kind, v) in given.items()]


def entity(iid, x=0, y=0, pivot=(0, 0), more=None, **given):
    place = {"px": [x, y], "__pivot": list(pivot), "width": 16, "height": 8}
    names = {"__identifier": "Door", "iid": iid, "defUid": 20, "__tags": ["way"]}
    return {**names, **place, "fieldInstances": fields(**given), **(more or {})}


def entities(*records, **more):
    return layer("Things", "Entities", entityInstances=list(records), **more)


def level(*layers, name="Cave", **more):
    """The layers go from the top, as in the file."""
    size = {"pxWid": 64, "pxHei": 48, "worldX": 0, "worldY": 0, "__bgColor": "#102030"}
    return {"identifier": name, "iid": name.lower(), **size, "layerInstances": list(layers), **more}


def project(*levels, render="Stretch", **more):
    layers = [{"uid": uid, "identifier": name} for name, uid in LAYER_UIDS.items()]
    for each in layers[0], layers[3]:
        each |= {"intGridValues": VALUES, "intGridValuesGroups": [{"uid": 1, "identifier": "hard"}]}
    layers[4]["autoSourceLayerDefUid"] = 1
    sheet = {"uid": 9, "identifier": "Sheet", "relPath": "sheet.png", "tileGridSize": 16}
    sheet |= {"__cWid": 4, "enumTags": [{"enumValueId": "Ice", "tileIds": [5]}]}
    sheet |= {"customData": [{"tileId": 5, "data": "slippery"}]}
    icons = {"uid": 10, "identifier": "Icons", "relPath": None, "tileGridSize": 16}
    lost = {"uid": 11, "identifier": "Unused", "relPath": "lost.png", "tileGridSize": 16}
    door = {"uid": 20, "identifier": "Door", "renderMode": "Rectangle", "tileRenderMode": render}
    defs = {"layers": layers, "tilesets": [sheet, icons, lost], "entities": [door]}
    usual = {"jsonVersion": "1.5.3", "defaultGridSize": 16, "worldLayout": "Free"}
    return {**usual, "defs": defs, "levels": list(levels), **more}


def write(folder, document, name="game.ldtk"):
    if not (folder / "sheet.png").exists():
        Image.fromarray(sheet_pixels()).save(folder / "sheet.png")
    (folder / name).write_text(json.dumps(document, ensure_ascii=False), encoding="utf-8")
    return folder / name


def painted(file, record):
    """Pastes a level's tiles and plain values one after another, over black."""
    defs = json.loads(file.read_text("utf-8"))["defs"]
    picture = Image.new("RGBA", (record["pxWid"], record["pxHei"]), "black")
    for each in reversed(record["layerInstances"]):
        grid, parts = each["__gridSize"], []
        tileset = next(
            (it for it in defs["tilesets"] if it["uid"] == each.get("__tilesetDefUid")), None
        )
        if tileset:
            sheet, side = (
                Image.open(file.parent / tileset["relPath"]).convert("RGBA"),
                tileset["tileGridSize"],
            )
            for it in each.get("autoLayerTiles", []) + each.get("gridTiles", []):
                part = sheet.crop((*it["src"], it["src"][0] + side, it["src"][1] + side))
                part = ImageOps.mirror(part) if it["f"] & 1 else part
                parts.append((ImageOps.flip(part) if it["f"] & 2 else part, it["px"], it["a"]))
        elif each["__type"] == "IntGrid":
            (known,) = (
                it["intGridValues"] for it in defs["layers"] if it["uid"] == each["layerDefUid"]
            )
            colors = {it["value"]: it["color"] for it in known}
            for place, value in enumerate(each["intGridCsv"]):
                row, column = divmod(place, each["__cWid"])
                if value:
                    parts.append(
                        (
                            Image.new("RGBA", (grid, grid), colors[value]),
                            (column * grid, row * grid),
                            1,
                        )
                    )
        for part, (x, y), alpha in parts:
            mask = np.asarray(part)[..., 3] * float(alpha * each["__opacity"])
            place = x + each.get("__pxTotalOffsetX", 0), y + each.get("__pxTotalOffsetY", 0)
            picture.paste(part, place, Image.fromarray(mask.round().astype(np.uint8)))
    return np.asarray(picture)[..., :3].astype(int)

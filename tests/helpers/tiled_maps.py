"""Writes Tiled maps from rows of text, in both of Tiled's forms."""

import base64
import gzip
import json
import subprocess
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from wallslice_addon.maps.reader import read_map
from wallslice_addon.maps.reading import Reading

ROOM = ["#####", "#...#", "#...#", "#####"]
ENCODINGS = ("csv", "xml", "base64", "zlib", "gzip")
_TAGS = {"layers": None, "tilesets": "tileset", "tiles": "tile", "objects": "object", "wangtiles": "wangtile"}


def layer(name, rows, gids=None, **more):
    """`gids` gives the glyphs that are tiles; by default "#" is gid 1."""
    data = [(gids or {"#": 1}).get(glyph, 0) for row in rows for glyph in row]
    size = {"width": len(rows[0]), "height": len(rows)}
    return {"type": "tilelayer", "name": name, **size, "opacity": 1, "visible": True, "data": data, **more}


def objects(name, *things, **more):
    return {
        "type": "objectgroup",
        "name": name,
        "objects": [{"id": n, **each} for n, each in enumerate(things, 1)],
        **more,
    }


def group(name, *layers, **more):
    return {"type": "group", "name": name, "layers": list(layers), **more}


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    return [{"name": name, "type": kinds[type(value)], "value": value} for name, value in values.items()]


def tileset(*tiles, name="set", firstgid=1, **more):
    sizes = {"tilewidth": 16, "tileheight": 16, "tilecount": 64, "columns": 8}
    return {"firstgid": firstgid, "name": name, **sizes, "tiles": list(tiles), **more}


def document(*layers, tilesets=None, size=(5, 4), **more):
    sizes = {"width": size[0], "height": size[1], "tilewidth": 16, "tileheight": 16}
    head = {"type": "map", "version": "1.10", "orientation": "orthogonal", "infinite": False, **sizes}
    return {**head, "tilesets": tilesets or [tileset()], "layers": list(layers), **more}


def encoded(gids, encoding):
    packed = np.array(gids, "<u4").tobytes()
    return base64.b64encode({"zlib": zlib.compress, "gzip": gzip.compress}.get(encoding, bytes)(packed)).decode()


def _text(value):
    return str(int(value)) if isinstance(value, bool) else str(value)


def _add_data(element, members, encoding):
    attributes = {"csv": {"encoding": "csv"}, "xml": {}, "base64": {"encoding": "base64"}}
    data = ElementTree.SubElement(
        element, "data", attributes.get(encoding, {"encoding": "base64", "compression": encoding})
    )
    for piece in members.get("chunks", [members]):
        place = {name: str(piece.get(name)) for name in ("x", "y", "width", "height")}
        holder = data if piece is members else ElementTree.SubElement(data, "chunk", place)
        if encoding == "xml":
            holder.extend(ElementTree.Element("tile", {"gid": str(gid)} if gid else {}) for gid in piece["data"])
        else:
            holder.text = ",".join(map(str, piece["data"])) if encoding == "csv" else encoded(piece["data"], encoding)


def element(tag, members, encoding="csv"):
    tag = tag or {"tilelayer": "layer"}.get(members["type"], members["type"])
    found = ElementTree.Element(tag)
    for name, value in members.items():
        if name in ("data", "chunks"):
            _add_data(found, members, encoding)
        elif name in _TAGS or name == "colors":
            found.extend(element(_TAGS.get(name, "wangcolor"), each, encoding) for each in value)
        elif name in ("properties", "wangsets"):
            own = "property" if name == "properties" else "wangset"
            ElementTree.SubElement(found, name).extend(element(own, each) for each in value)
        elif name in ("polygon", "polyline"):
            ElementTree.SubElement(found, name, points=" ".join(f"{each['x']},{each['y']}" for each in value))
        elif isinstance(value, dict) or name in ("point", "ellipse"):
            found.append(element(name, value if isinstance(value, dict) else {}))
        elif name != "type" or tag in ("tile", "object", "property", "wangset"):
            found.set(name, ",".join(map(str, value)) if isinstance(value, list) else _text(value))
    return found


def save(members, name="map.tmx", encoding="csv"):
    """In the form that the name's suffix says."""
    if Path(name).suffix in (".tmx", ".tsx", ".tx", ".xml"):
        root = element(members.get("type", "tileset"), members, encoding)
        ElementTree.indent(root, " ")
        Path(name).write_bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True))
    else:
        Path(name).write_text(json.dumps(members, indent=1, sort_keys=True))
    return Path(name)


def read(path, legend="", **options):
    if legend:
        Path("given.toml").write_text(f"[legend]\n{legend}", encoding="utf-8")
        options["legend"] = "given.toml"
    return read_map(path, Reading(**options))


def kinds(found):
    """The rows, with one glyph for each kind."""
    glyphs = {"wall": "#", "floor": ".", "door": "+", "window": "=", "stairs": "^", "marker": "@", "void": " "}
    return ["".join(row) for row in found.map.per_cell([glyphs[tile.kind] for tile in found.map.tiles])]


def tiled(desktop, *arguments):
    command = [desktop, "env", "QT_QPA_PLATFORM=offscreen", "tiled", *map(str, arguments)]
    return subprocess.run(command, check=True, timeout=120, capture_output=True, text=True)

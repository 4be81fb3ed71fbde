"""Small LDtk projects and PNG maps, written as their editors would."""

import json
import os
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

ROOM = ["111111", "100001", "100001", "100001", "111111"]
PX = 16


def grid(rows, name="Terrain", values=("walls",), pitch=PX, offset=(0, 0)):
    """Rows of digits. `values` names them from 1."""
    return {
        "__identifier": name,
        "__type": "IntGrid",
        "__cWid": len(rows[0]),
        "__cHei": len(rows),
        "__gridSize": pitch,
        "__pxTotalOffsetX": offset[0],
        "__pxTotalOffsetY": offset[1],
        "intGridCsv": [int(digit) for row in rows for digit in row],
        "values": list(values),
    }


def entity(type, col, row, iid=None, size=(1, 1), pivot=(0, 0), **fields):
    width, height = size[0] * PX, size[1] * PX
    return {
        "__identifier": type,
        "iid": iid or f"{col}-{row}",
        "__pivot": list(pivot),
        "px": [col * PX + pivot[0] * width, row * PX + pivot[1] * height],
        "width": width,
        "height": height,
        "fieldInstances": [{"__identifier": name, "__value": value} for name, value in fields.items()],
    }


def entities(*instances):
    return {"__identifier": "Entities", "__type": "Entities", "entityInstances": list(instances)}


def project(**levels):
    """Each level is a list of layers, the top one first."""
    layers = [layer for each in levels.values() for layer in each]
    grids = {layer["__identifier"]: layer["values"] for layer in layers if "values" in layer}
    types = {each["__identifier"] for layer in layers for each in layer.get("entityInstances", ())}
    return {
        "jsonVersion": "1.5.3",
        "defs": {
            "layers": [
                {
                    "__type": "IntGrid",
                    "identifier": name,
                    "intGridValues": [{"value": n, "identifier": each} for n, each in enumerate(values, 1)],
                }
                for name, values in grids.items()
            ],
            "entities": [{"identifier": name, "width": PX, "height": PX} for name in sorted(types)],
        },
        "levels": [
            {
                "identifier": name,
                "layerInstances": [{key: each[key] for key in each if key != "values"} for each in own],
            }
            for name, own in levels.items()
        ],
    }


def save(document, name="world.ldtk"):
    """Replaces the file in one step. Its time is later, as a quick test could fall within one tick of the clock."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name("saving")
    temporary.write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
    if path.exists():
        os.utime(temporary, ns=(path.stat().st_mtime_ns + 10**9,) * 2)
    return temporary.replace(path)


def save_apart(document, name="world.ldtk"):
    """With each level in a file of its own."""
    path, stubs = Path(name), []
    for level in document["levels"]:
        own = f"{path.stem}/{level['identifier']}.ldtkl"
        save(level, path.parent / own)
        stubs.append(level | {"layerInstances": None, "externalRelPath": own})
    return save(document | {"levels": stubs}, name)


def picture(rows, colors=None, scale=1):
    colors = {"1": (0, 0, 0, 255), "0": (255, 255, 255, 255), " ": (9, 9, 9, 0)} | (colors or {})
    pixels = np.array([[(*colors[glyph], 255)[:4] for glyph in row] for row in rows], np.uint8)
    return Image.fromarray(pixels.repeat(scale, 0).repeat(scale, 1))


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(width, height, raw, bits=8, color_type=0, interlaced=False, before=b""):
    """For the kinds of file that Pillow reads but does not write."""
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, color_type, 0, 0, interlaced))
    return b"\x89PNG\r\n\x1a\n" + header + before + chunk(b"IDAT", zlib.compress(raw)) + chunk(b"IEND", b"")


def kinds(tile_map):
    """Rows with one sign for each kind of tile."""
    signs = {"wall": "#", "floor": ".", "void": " ", "door": "+", "marker": "@", "window": "=", "stairs": "^"}
    return ["".join(row) for row in tile_map.per_cell([signs[tile.kind] for tile in tile_map.tiles])]


def drawn(rows):
    return [row.replace("1", "#").replace("0", ".") for row in rows]

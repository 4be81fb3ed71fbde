"""Recognises Tiled's files by how they begin, for those that are saved as .json or .xml."""

import re

from ...core.files import decoded

_XML = re.compile(
    r"\s*+(?:<\?.*?\?>\s*+|<!--.*?-->\s*+|<!DOCTYPE\s[^>]*+>\s*+)*+<(?:map|tileset|template)[\s>]", re.DOTALL
)
_MEMBER = re.compile(r'"(\w+)"\s*:')
_TILEDS_OWN = {"tiledversion", "compressionlevel", "nextobjectid", "renderorder", "tilecount", "imageheight"}
# Tiled sorts the members, so the head of an old map holds little more than the start of its first layer.
_OF_LAYERS = {"data", "chunks", "objects", "draworder", "opacity", "tilewidth"}
_OF_OTHERS = {"legend", "__header__", "jsonVersion", "ogmoVersion"}


def is_tiled(head: bytes) -> bool:
    text = decoded(head)
    if not text.lstrip().startswith("{"):
        return bool(_XML.match(text))
    members = set(_MEMBER.findall(text))
    if members & _OF_OTHERS:
        return False
    has_layers = "layers" in members and "tiles" not in members and bool(members & _OF_LAYERS)
    return has_layers or bool(members & _TILEDS_OWN)

"""Which materials a format holds as they are, and what the others depend on."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Any, NamedTuple

from bpy.types import Material

from ..meshes import MAIN_UVS
from ..node_graphs import Place, output_of, source, upstream
from ..shaders import ALPHA, COLOR, EMISSION, NORMAL, PRINCIPLED, STRENGTH, surface_of

_MAPPED = ("FILE", "GENERATED")  # sources of images that have one set of pixels
# Nodes whose result follows from their inputs alone.
_POINTWISE = {
    *("RGB", "VALUE", "MIX", "MIX_RGB", "MATH", "VECT_MATH", "VALTORGB", "RGBTOBW", "HUE_SAT", "BRIGHTCONTRAST"),
    *("GAMMA", "INVERT", "CURVE_RGB", "CURVE_VEC", "CURVE_FLOAT", "MAP_RANGE", "CLAMP", "BLACKBODY", "WAVELENGTH"),
    *("SEPARATE_COLOR", "COMBINE_COLOR", "SEPXYZ", "COMBXYZ", "SEPRGB", "COMBRGB", "SEPHSV", "COMBHSV"),
    *("EMISSION", "MIX_SHADER", "ADD_SHADER", "NORMAL_MAP", "BUMP", "DISPLACEMENT"),
}


class Layers(NamedTuple):
    """Of one mesh."""

    main_uvs: str = MAIN_UVS
    further_uvs: frozenset[str] = frozenset()
    color: str = ""  # the first, since glTF's materials can use no other


class Mapping(NamedTuple):
    """How an image lies on a mesh."""

    uvs: str = ""  # the main ones
    offset: tuple[float, ...] = (0, 0, 0)
    scale: tuple[float, ...] = (1, 1, 1)


class Fit(NamedTuple):
    """What the materials of a format can say, beside values and images on the main UVs."""

    mappings: bool = False
    strength: bool = False  # of a normal map, and of an emission's image
    products: bool = False  # a colour times the vertex colours, and an image's single channels
    occlusion: bool = False
    moved: Mapping = Mapping()  # one that the main UVs are changed to

    def lays(self, mapping: Mapping | None, layers: Layers) -> bool:
        is_known = mapping is not None and mapping.uvs in ("", *layers.further_uvs)
        return mapping == self.moved or (self.mappings and is_known)


# FBX and OBJ have words for a mapping, but their readers ignore them or disagree.
GLTF = Fit(mappings=True, strength=True, products=True, occlusion=True)
USD, FBX, PLAIN = Fit(mappings=True), Fit(strength=True), Fit()


class Reach(IntEnum):
    """The most that a value depends on. The less that is, the more copies can share one baked image."""

    NOTHING = 0
    IMAGES = 1  # that all lie alike, so the result repeats as they do
    OBJECT = 2
    HEIGHT = 3  # the world's Z, which is the same for all the copies of a piece
    WORLD = 4


def mapping_of(image: Place, layers: Layers) -> Mapping | None:
    """None if it lies in any other way."""
    if image.kind != "TEX_IMAGE" or image.node.projection != "FLAT":
        return None
    found, vector = Mapping(), image.input("Vector")
    if vector.kind == "MAPPING" and vector.node.vector_type == "POINT":
        settings = [vector.input(name) for name in ("Location", "Rotation", "Scale")]
        if any(each.socket.is_output or each.socket.type != "VECTOR" for each in settings):
            return None
        offset, rotation, scale = (each.socket.default_value[:] for each in settings)
        if any(rotation):
            return None
        found, vector = found._replace(offset=offset, scale=scale), vector.input("Vector")
    if vector.socket == image.node.inputs["Vector"] or (vector.kind == "TEX_COORD" and vector.socket.name == "UV"):
        return found
    if vector.kind != "UVMAP":
        return None
    return found if vector.node.uv_map == layers.main_uvs else found._replace(uvs=vector.node.uv_map)


def unfit_inputs(material: Material | None, fit: Fit, layers: Layers) -> list[str] | None:
    """The inputs of its Principled BSDF that the format cannot hold. None if it is not simply such a shader."""
    surface = surface_of(material)
    if not surface or not surface.socket.is_output:
        return []
    if surface.kind != PRINCIPLED or surface.groups:
        return None
    unfit = [each.name for each in linked_inputs(surface.node) if not _is_held(each, fit, layers)]
    if output_of(material).inputs["Displacement"].is_linked:
        unfit.append(NORMAL)
    return list(dict.fromkeys(EMISSION if name == STRENGTH else name for name in unfit))


def linked_inputs(shader: Any) -> list[Any]:
    return [each for each in shader.inputs if each.is_linked and (each.type != "VECTOR" or each.name == NORMAL)]


def _is_held(socket: Any, fit: Fit, layers: Layers) -> bool:
    place, inputs = source(socket), socket.node.inputs
    if socket.name == STRENGTH or (socket.name == EMISSION and not _is_strength_held(inputs[STRENGTH], fit)):
        return False
    if socket.name == ALPHA:  # engines look for it in the colour's image
        is_shared = place.socket.name == ALPHA and place.node in [each.node for each in _factors(source(inputs[COLOR]))]
        return is_shared and _is_image(place, fit, layers)
    if socket.name == NORMAL:
        is_map = place.kind == "NORMAL_MAP" and place.node.space == "TANGENT" and not place.groups
        return is_map and _is_strength_held(place.node.inputs[0], fit) and _is_image(place.input(1), fit, layers)
    if fit.products and socket.name == COLOR:
        factors = _factors(place)
        rest = [each for each in factors if not _is_vertex_color(each, layers)]
        is_painted = len(factors) - len(rest) == 1
        if is_painted and all(_is_image(each, fit, layers) for each in rest):
            return True
    if fit.products and place.kind == "SEPARATE_COLOR" and place.node.mode == "RGB" and socket.type == "VALUE":
        place = place.input(0)
    return _is_image(place, fit, layers)


def _is_strength_held(socket: Any, fit: Fit) -> bool:
    return not socket.is_linked and (fit.strength or socket.default_value == 1)


def _is_image(place: Place, fit: Fit, layers: Layers) -> bool:
    is_in_sight = all(not each.groups for each, _ in upstream(place))  # most exporters do not look into groups
    return is_in_sight and fit.lays(mapping_of(place, layers), layers)


def _factors(place: Place) -> list[Place]:
    node = place.node
    if place.kind == "MIX" and node.data_type == "RGBA" and node.blend_type == "MULTIPLY" and not place.groups:
        share, *sides = (each for each in node.inputs if each.enabled)
        if not share.is_linked and share.default_value == 1:
            return [source(each) for each in sides]
    return [place]


def _is_vertex_color(place: Place, layers: Layers) -> bool:
    if place.groups or place.socket.name != "Color":
        return False
    if place.kind == "VERTEX_COLOR":
        return place.node.layer_name in ("", layers.color)
    return place.kind == "ATTRIBUTE" and place.node.attribute_name == layers.color


def losses_of(material: Material | None) -> Iterator[str]:
    """What no image can hold."""
    output = output_of(material)
    if not material or not output:
        return
    if output.inputs["Volume"].is_linked:
        yield f"{material.name} has a volume, which no model file holds"
    kinds = {place.kind for place, _ in upstream(source(output.inputs["Surface"]))}
    if kinds & {"FRESNEL", "LAYER_WEIGHT", "CAMERA"}:
        yield f"{material.name} changes with the view, and is baked as it looks from straight ahead"
    if "OBJECT_INFO" in kinds:
        yield f"{material.name} differs from object to object, and is baked alike for all"


def reach_of(starts: Iterable[Place], layers: Layers) -> tuple[Reach, list[Place]]:
    """With the image nodes among all that they depend on."""
    pairs = [pair for start in starts for pair in upstream(start)]
    images = list(dict.fromkeys(place for place, _ in pairs if place.kind == "TEX_IMAGE"))
    ways = {(mapping_of(each, layers), each.node.extension) for each in images}
    if len(ways) == 1 and all(mapping and extension != "CLIP" for mapping, extension in ways):
        placing = {each for image in images for each, _ in upstream(image.input("Vector"))}
        rest = [place for place, reader in pairs if place not in placing or reader not in (*images, *placing)]
        is_whole = all(each.node.image and each.node.image.source in _MAPPED for each in images)
        if is_whole and all(each in images or _is_pointwise(each) for each in rest):
            return Reach.IMAGES, images
    return max((_reach(*pair) for pair in pairs), default=Reach.NOTHING), images


def _is_pointwise(place: Place) -> bool:
    return place.kind in _POINTWISE and (place.kind != "NORMAL_MAP" or place.node.space == "TANGENT")


def _reach(place: Place, reader: Place | None) -> Reach:
    if place.kind == "NEW_GEOMETRY" and place.socket.name in ("Position", "Normal", "True Normal"):
        is_height = reader and reader.kind == "SEPXYZ" and reader.socket.name == "Z"
        return Reach.HEIGHT if is_height else Reach.WORLD
    if place.kind == "TEX_COORD" and place.socket.name == "Object" and place.node.object:
        return Reach.WORLD
    return Reach.NOTHING if _is_pointwise(place) else Reach.OBJECT

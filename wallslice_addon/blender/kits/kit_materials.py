"""Keeps a kit's materials in step with its style, except those that an artist has textured."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from bpy.types import Collection, Image, Material

from ...core.errors import InputError
from ...core.files import file_digest, note_input
from ...kits.materials import material_specs
from ...styles.materials import MaterialSpec, Texture
from ...styles.ramps import RAMP
from ...styles.style import Style
from .. import fingerprints, materials
from ..ownership import Holding, Holdings, discard, take_names

MATERIAL, IMAGE = "material ", "image "  # the starts of their keys
Specs = Mapping[str, MaterialSpec]
_PAINTINGS: dict[bool, Literal["painted_ramp", "painted_picture"]] = {True: "painted_ramp", False: "painted_picture"}


def spec_text(spec: MaterialSpec) -> str:
    """With an image file's content in place of its name: it changes with the file, and not when that is moved."""
    texture = spec.texture
    if texture and texture.file:
        note_input(Path(texture.file))
        texture = texture._replace(file=file_digest(Path(texture.file)) or "missing")
    return json.dumps(spec._replace(texture=texture))


def _parsed(text: str | None) -> MaterialSpec | None:
    return MaterialSpec(*json.loads(text)) if text else None


def is_painted_by_hand(material: Material, held: Holdings) -> bool:
    shader, image = materials.shader_of(material), materials.base_image(material)
    is_ours = any(each.block == image and not each.is_touched() for each in held.values())
    return not shader or (shader.inputs[0].is_linked and not is_ours)


def face_shown(material: Material | None, held: Holdings) -> str:
    """The face of the generated texture that it shows, painted over or not; empty if it shows none."""
    image = materials.base_image(material)
    return next((each.details.get("face", "") for each in held.values() if each.block == image), "")


def has_new_images(held: Holdings, style: Style) -> bool:
    """Whether an image file has changed since it was read."""
    with_files = {MATERIAL + name: spec for name, spec in material_specs(style).items() if _has_file(spec)}
    return any(key in held and held[key].details.get("spec") != spec_text(spec) for key, spec in with_files.items())


def _has_file(spec: MaterialSpec) -> bool:
    return bool(spec.texture and spec.texture.file and Path(spec.texture.file).is_file())


def paint(kit: Collection, title: str, held: Holdings, specs: Specs, earlier: Specs) -> None:
    """An image file that the `earlier` specs named too may be gone or half written: its packed copy then stays."""
    wanted = {}
    for name, spec in specs.items():  # all the images first, because one may be refused
        holding = held.get(MATERIAL + name)
        if holding and holding.details.get("spec") == spec_text(spec):
            continue
        is_exchanged = bool(holding and _put_painting_away(holding, spec, held))
        is_bare = bool(holding and not is_painted_by_hand(holding.block, held))
        if (
            holding
            and (is_exchanged or is_bare)
            and not _file(spec)
            and holding.details.get(_PAINTINGS[_is_ramp(spec)])
        ):
            wanted[name] = holding.details.pop(_PAINTINGS[_is_ramp(spec)])
            continue
        if holding and not (is_exchanged or is_bare):
            holding.details["spec"] = spec_text(spec)
            continue
        try:
            wanted[name] = _image(f"{title} {name}", held, spec.texture) if spec.texture else None
        except InputError:
            if not holding or name not in earlier or _file(earlier[name]) != _file(spec):
                raise
            holding.details["spec"] = spec_text(spec)  # until the file changes again
    made: dict[object, Material] = {}  # by all but their colour and image
    for name, image in wanted.items():
        if MATERIAL + name not in held:
            sort = specs[name]._replace(color="", texture=None), bool(image)
            twin = made.get(sort)
            made[sort] = (
                materials.twin_of(twin, f"{title} {name}") if twin else materials.new_material(f"{title} {name}")
            )
            held[MATERIAL + name] = Holding(made[sort])
        holding = held[MATERIAL + name]
        materials.apply_spec(holding.block, specs[name], _parsed(holding.details.get("spec")), image)
        holding.details["spec"] = spec_text(specs[name])
    if wanted:
        _drop_unused_images(kit, held)


def _painting(holding: Holding, held: Holdings) -> Image | None:
    """The image of ours that a material shows, if it has been painted over."""
    shown = materials.base_image(holding.block)
    return shown if any(each.block == shown and each.is_touched() for each in held.values()) else None


def _put_painting_away(holding: Holding, spec: MaterialSpec, held: Holdings) -> bool:
    """A ramp fits only modelled pieces, and a picture only plain ones. Returns whether the material changes sort."""
    face = face_shown(holding.block, held)
    if not face or (face == RAMP) == _is_ramp(spec):
        return False
    holding.details[_PAINTINGS[face == RAMP]] = _painting(holding, held)
    return True


def _is_ramp(spec: MaterialSpec) -> bool:
    return bool(spec.texture and spec.texture.face == RAMP)


def _file(spec: MaterialSpec) -> str:
    return spec.texture.file if spec.texture else ""


def _image(name: str, held: Holdings, texture: Texture) -> Image:
    key = IMAGE + fingerprints.of_values(
        texture._replace(file=file_digest(Path(texture.file)) if texture.file else ""), bool(texture.file)
    )
    if key not in held or held[key].is_touched():
        held[key] = Holding.of(materials.new_image(name, texture), name=name, face=texture.face)
    return held[key].block


def _drop_unused_images(kit: Collection, held: Holdings) -> None:
    shown = {materials.base_image(each.block) for key, each in held.items() if key.startswith(MATERIAL)}
    shown |= {each.details.get(sort) for each in held.values() for sort in _PAINTINGS.values()}
    unused = [key for key, each in held.items() if key.startswith(IMAGE) and each.block not in shown]
    discard([held.pop(key) for key in unused], kit)
    take_names(held)

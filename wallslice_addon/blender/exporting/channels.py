"""The channels of a material that a format cannot hold as they are, and what each depends on."""

from collections.abc import Iterable
from typing import NamedTuple

from bpy.types import Material

from .. import shaders
from ..node_graphs import Place, add_node, output_of, private_copy, source, upstream
from ..shaders import ALPHA, COLOR, NORMAL, OCCLUSION, STRENGTH
from . import export_fit
from .export_fit import Fit, Layers, Mapping, Reach, mapping_of, reach_of


class Channel(NamedTuple):
    """An input of the Principled BSDF, before it is baked."""

    probe: Material
    reach: Reach
    images: list[Place]
    value: tuple[float, ...] | None = None  # if it is known without Cycles


class MaterialChannels:
    """Of one material on one mesh for one format. Use it inside a scratch."""

    def __init__(self, material: Material, fit: Fit, layers: Layers) -> None:
        self.material, self.layers = material, layers
        self.prepared = shaders.for_cycles(material)
        self.fit = fit._replace(moved=self._mapping_to_move(fit))
        unfit = export_fit.unfit_inputs(material, self.fit, layers)
        self.keeps_shader = unfit is not None
        linked = [each.name for each in export_fit.linked_inputs(shaders.shaders_in(material)[0].node)] if unfit else []
        self.channels = self._read(shaders.CHANNELS if unfit is None else unfit)
        if COLOR in self.channels and ALPHA in linked:
            self.channels |= self._read([ALPHA])
        if ALPHA in self.channels and self.channels[ALPHA].value is None:
            self._pair_color_with_alpha()
        self.reach = max(map(self._reach_in_format, self.channels.values()), default=Reach.NOTHING)
        if self.needs_atlas:  # so the UVs will change under its other images too
            self.fit = fit
            self.channels |= self._read(name for name in linked if name not in (*self.channels, STRENGTH))
            self.channels |= self._read([OCCLUSION] if fit.occlusion and shaders.occlusion_of(self.prepared) else [])

    @property
    def needs_atlas(self) -> bool:
        return self.reach > Reach.IMAGES

    def mapping(self, channel: Channel) -> Mapping | None:
        return mapping_of(channel.images[0], self.layers) if channel.images else None

    def _mapping_to_move(self, fit: Fit) -> Mapping:
        """If all its images lie alike in a way that the format cannot say, the UVs can be changed instead."""
        starts = [source(each) for each in output_of(self.prepared).inputs]
        images = (place for start in starts for place, _ in upstream(start) if place.kind == "TEX_IMAGE")
        mappings = {mapping_of(each, self.layers) for each in images}
        only = mappings.pop() if len(mappings) == 1 else None
        return only if only and not fit.lays(only, self.layers) else Mapping()

    def _reach_in_format(self, channel: Channel) -> Reach:
        is_unlaid = channel.reach == Reach.IMAGES and not self.fit.lays(self.mapping(channel), self.layers)
        return Reach.OBJECT if is_unlaid else channel.reach

    def _pair_color_with_alpha(self) -> None:
        """They share an image."""
        self.channels = self._read([COLOR]) | self.channels
        pair = {name: self.channels[name].probe for name in (COLOR, ALPHA)}
        reach, images = reach_of(map(_surface, pair.values()), self.layers)
        self.channels |= {name: Channel(probe, reach, images) for name, probe in pair.items()}

    def _read(self, names: Iterable[str]) -> dict[str, Channel]:
        found = {name: self._normal() if name == NORMAL else self._channel(name) for name in names}
        return {name: channel for name, channel in found.items() if channel}

    def _channel(self, name: str) -> Channel:
        probe = shaders.probe(self.prepared, name)
        values = {_emitted(each) for each in shaders.shaders_in(probe)}
        is_summed = any(each.kind == "ADD_SHADER" for each, _ in upstream(_surface(probe)))
        if len(values) == 1 and None not in values and not is_summed:
            return Channel(probe, Reach.NOTHING, [], values.pop())
        return Channel(probe, *reach_of([_surface(probe)], self.layers))

    def _normal(self) -> Channel | None:
        probe = shaders.probe(self.prepared, NORMAL)
        starts = [source(output_of(probe).inputs["Displacement"])]
        if any(each.input("Color").socket.is_output for each in shaders.shaders_in(probe)):
            starts.append(_surface(probe))
        reach, images = reach_of(starts, self.layers)
        if reach == Reach.NOTHING:
            return None
        matte = private_copy(self.prepared)  # Cycles bakes the normal of what reflects light
        shaders.replace_shaders(matte, lambda n: add_node(n, "ShaderNodeBsdfDiffuse", 1, 0, shaders.normal_of(n)))
        matte.displacement_method = "BUMP"
        return Channel(matte, reach, images)


def _surface(probe: Material) -> Place:
    return source(output_of(probe).inputs["Surface"])


def _emitted(emitter: Place) -> tuple[float, ...] | None:
    """If no node has a say in it."""
    color, strength = (emitter.node.inputs[name] for name in ("Color", "Strength"))
    if not strength.is_linked and not strength.default_value:
        return (0, 0, 0)
    if color.is_linked or strength.is_linked:
        return None
    return tuple(each * strength.default_value for each in color.default_value[:3])

"""Following a material's links through reroutes, muted nodes and groups."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bpy.types import Material

from . import compat
from .materials import set_value


class Place(NamedTuple):
    """A socket, and the group nodes that it is inside."""

    socket: Any
    groups: tuple[Any, ...] = ()

    @property
    def node(self) -> Any:
        return self.socket.node

    @property
    def kind(self) -> str:
        """The type of the node whose output it is; "VALUE_IN" for an input that holds its own value."""
        return self.node.type if self.socket.is_output else "VALUE_IN"

    def input(self, name: str | int) -> "Place":
        """The source of one of its node's inputs."""
        return source(self.node.inputs[name], self.groups)


def output_of(material: Material | None) -> Any:
    """The output node that Cycles uses, or else EEVEE's."""
    if not material or not material.node_tree or not compat.uses_nodes(material):
        return None
    return material.node_tree.get_output_node("CYCLES") or material.node_tree.get_output_node("EEVEE")


def source(socket: Any, groups: tuple[Any, ...] = ()) -> Place:
    """Where an input gets its value: a working node's output, or an input with no link."""
    links = [link for link in socket.links if link.is_valid and not link.is_muted] if socket.is_linked else []
    if not links:
        return Place(socket, groups)
    output, node = links[0].from_socket, links[0].from_node
    if node.mute or node.type == "REROUTE":
        passed = node.inputs if not node.mute else [k.from_socket for k in node.internal_links if k.to_socket == output]
        return source(passed[0], groups) if passed else Place(socket, groups)
    if node.type == "GROUP":
        inner = node.node_tree.nodes if node.node_tree else ()
        ends = [each for each in inner if each.type == "GROUP_OUTPUT" and each.is_active_output]
        return source(_matching(ends[0], output), (*groups, node)) if ends else Place(socket, groups)
    if node.type == "GROUP_INPUT" and groups:
        return source(_matching(groups[-1], output), groups[:-1])
    return Place(output, groups)


def _matching(node: Any, output: Any) -> Any:
    return next(each for each in node.inputs if each.identifier == output.identifier)


def upstream(start: Place) -> Iterator[tuple[Place, Place | None]]:
    """Each output that `start` depends on, with an output that is made from it."""
    found: list[tuple[Place, Place | None]] = [(start, None)] if start.socket.is_output else []
    seen: set[Place] = set()
    for place, reader in found:
        yield place, reader
        if place not in seen:
            seen.add(place)
            sources = (source(each, place.groups) for each in place.node.inputs if each.is_linked and each.enabled)
            found += [(each, place) for each in sources if each.socket.is_output]


def private_copy(material: Material) -> Material:
    """With copies of its groups, so that any node of it can be changed."""
    copy = material.copy()
    for node in all_nodes(copy.node_tree):
        if node.type == "GROUP" and node.node_tree:
            node.node_tree = node.node_tree.copy()
    return copy


def all_nodes(tree: Any) -> Iterator[Any]:
    """A group node comes before the nodes inside it."""
    for node in list(tree.nodes) if tree else ():
        yield node
        if node.type == "GROUP":
            yield from all_nodes(node.node_tree)


def add_node(beside: Any, kind: str, *inputs: Any, **settings: Any) -> Any:
    """In the tree of a node or socket. Returns its first output."""
    node = beside.id_data.nodes.new(kind)
    for name, value in settings.items():
        setattr(node, name, value)
    for socket, given in zip([each for each in node.inputs if each.enabled], inputs):
        feed(socket, given)
    return next(each for each in node.outputs if each.enabled)


def feed(socket: Any, given: Any) -> None:
    """`given` is a value, an output, or another input whose link or value it is to share."""
    if getattr(given, "is_output", False):
        socket.id_data.links.new(given, socket)
        return
    if hasattr(given, "is_linked"):
        links = [link for link in given.links if not link.is_muted]
        feed(socket, links[0].from_socket if links else getattr(given, "default_value", 0))
        return
    unlink(socket)
    if socket.type == "SHADER":
        return
    if socket.type == "VALUE":
        set_value(socket, sum(given[:3]) / 3 if hasattr(given, "__len__") else given)
        return
    numbers = tuple(given)[:3] if hasattr(given, "__len__") else (given,) * 3
    set_value(socket, (*numbers, 1) if socket.type == "RGBA" else numbers)


def unlink(socket: Any) -> None:
    for link in list(socket.links) if socket.is_linked else ():
        socket.id_data.links.remove(link)


def reroute(old: Any, new: Any) -> None:
    """All that read the output `old` now read `new`."""
    for reader in [link.to_socket for link in old.links if not link.is_muted]:
        feed(reader, new)

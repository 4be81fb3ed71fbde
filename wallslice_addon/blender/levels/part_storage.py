"""A level's holdings as custom properties. Those of each sector are kept apart, so that an edit reads only its own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...assembly.sectors import WHOLE
from ..access import Properties, put
from ..ownership import Holdings, read_holdings, stored_holdings

_IN = "\t"  # in the key of a part, before the name of its sector


def key_in(sector: str, key: str) -> str:
    return f"{key}{_IN}{sector}" if sector else key


def sector_of(key: str) -> str:
    return key.partition(_IN)[2]


def without_sector(key: str) -> str:
    return key.partition(_IN)[0]


def _shelves(data: Mapping[str, Any], sectors: Sequence[str] | None) -> Iterator[tuple[str, Any]]:
    divided = data.get("sectors", {})
    for sector in [WHOLE, *divided] if sectors is None else sectors:
        yield sector, divided.get(sector, {}) if sector else data["parts"]


def read_parts(data: Mapping[str, Any], sectors: Sequence[str] | None = None) -> Holdings:
    """Of these sectors, or of all."""
    return {
        key_in(sector, key): holding
        for sector, shelf in _shelves(data, sectors)
        for key, holding in read_holdings(shelf).items()
    }


def stored_parts(data: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each key with its entry as it is stored, which is quicker for a look at a few."""
    for sector, shelf in _shelves(data, None):
        yield from ((key_in(sector, key), entry) for key, entry in shelf.items())


def stored_part(data: Mapping[str, Any], key: str) -> Any:
    """None if there is none."""
    own_key, _, sector = key.partition(_IN)
    shelf = data.get("sectors", {}).get(sector, {}) if sector else data.get("parts", {})
    return shelf.get(own_key)


def store_parts(data: Properties, held: Holdings, sectors: Sequence[str] | None = None) -> None:
    """In place of those of these sectors, or of all."""
    shelves: dict[str, Holdings] = defaultdict(dict, {sector: {} for sector in sectors or [WHOLE]})
    for key, holding in held.items():
        own_key, _, sector = key.partition(_IN)
        shelves[sector][own_key] = holding
    put(data, {"parts": stored_holdings(shelves.pop(WHOLE))})
    if sectors is None:
        put(data, {"sectors": {}})
    put(data["sectors"], {sector: stored_holdings(shelf) for sector, shelf in shelves.items()})

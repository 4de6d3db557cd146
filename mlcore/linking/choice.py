"""Picks the linker for a new model, and gives a trained model its own linker back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mlcore.errors import UserError
from mlcore.linking.entities import Linker
from mlcore.linking.gazetteer import market_gazetteer
from mlcore.linking.offline import OfflineLinker
from mlcore.linking.spotlight.linker import SpotlightLinker


@dataclass(frozen=True)
class Spotlight:
    """How this installation reaches DBpedia Spotlight."""

    url: str = field(repr=False)  # It may hold a password.
    cache_folder: Path


def linker_for_market(
    texts: Sequence[str],
    hosts: Sequence[str],
    points: Sequence[tuple[float, float]],
    neighbourhoods: Iterable[str],
    spotlight: Spotlight | None,
) -> Linker:
    """`hosts` is parallel to `texts`. `points` are (latitude, longitude), and need not be."""
    if spotlight:
        return SpotlightLinker(spotlight.url, spotlight.cache_folder)
    return OfflineLinker(market_gazetteer(texts, hosts, points, neighbourhoods))


def recorded_linker(record: dict[str, Any], spotlight: Spotlight | None) -> Linker:
    """Never another kind: its entities would mean nothing to the model."""
    kind = record.get("kind")
    if kind == "offline":
        return OfflineLinker.from_record(record)
    if kind != "spotlight":
        raise UserError(
            "This model's entity linker, {kind!r}, is unknown. Train it again.", kind=kind
        )
    if spotlight is None:
        raise UserError(
            "This model was trained with DBpedia Spotlight. Set SPOTLIGHT_URL, or train it again."
        )
    return SpotlightLinker(
        spotlight.url, spotlight.cache_folder, record["confidence"], record["types"]
    )

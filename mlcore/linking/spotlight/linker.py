"""Links text with a DBpedia Spotlight server."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlencode

from mlcore.errors import UserError
from mlcore.linking.entities import Entity
from mlcore.linking.spotlight.cache import Cache
from mlcore.linking.spotlight.endpoint import CONNECTIONS, Endpoint

# Cadeddu et al.'s settings.
CONFIDENCE = 0.6
TYPES = (
    "DBpedia:Activity",
    "DBpedia:Food",
    "DBpedia:Holiday",
    "DBpedia:MeanOfTransportation",
    "DBpedia:Place",
    "Schema:Event",
    "Schema:Place",
)

_UNSENDABLE = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_NOT_IN_IRIS = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_RESOURCE = re.compile("https?://[^\ud800-\udfff]+")


class SpotlightLinker:
    def __init__(
        self,
        url: str,
        cache_folder: Path,
        confidence: float = CONFIDENCE,
        types: Sequence[str] = TYPES,
    ) -> None:
        self._endpoint = Endpoint(url)
        self._cache = Cache(cache_folder)
        self._confidence = confidence
        self._types = types

    def record(self) -> dict[str, Any]:
        return {"kind": "spotlight", "confidence": self._confidence, "types": list(self._types)}

    def link(self, texts: Sequence[str]) -> list[set[Entity]]:
        texts = [_UNSENDABLE.sub(" ", text).strip() for text in texts]
        distinct = list(dict.fromkeys(filter(None, texts)))  # An empty text is an error there.
        # Someone is waiting for a few texts. A market's worth is a job, which can wait longer.
        patient = len(texts) > CONNECTIONS
        with closing(self._endpoint), ThreadPoolExecutor(CONNECTIONS) as threads:
            # The first failure cancels the requests that have not begun.
            replies = threads.map(lambda text: self._resources(text, patient), distinct)
            resources = dict(zip(distinct, replies, strict=True))
        return [set(map(_entity, resources.get(text, ()))) for text in texts]

    def _resources(self, text: str, patient: bool) -> list[str]:
        types = ",".join(self._types)
        form = urlencode({"text": text, "confidence": self._confidence, "types": types})
        key = f"{self._endpoint.url}?{form}"
        resources = self._cache.get(key)
        if resources is None:
            resources = _resources_in(self._endpoint.post(form, patient=patient))
            self._cache.put(key, resources)
        return resources


def _resources_in(reply: Any) -> list[str]:
    match reply:
        case {"@text": str(), "Resources": list(items)}:
            uris: list[Any] = [isinstance(item, dict) and item.get("@URI") for item in items]
            if all(isinstance(uri, str) and _RESOURCE.fullmatch(uri) for uri in uris):
                return sorted(set(uris))
        # Only the echoed text tells "nothing found" from some other service's JSON.
        case {"@text": str()} if reply.get("Resources") is None:
            return []
    raise UserError("The reply from SPOTLIGHT_URL is not a DBpedia Spotlight annotation.")


def _entity(uri: str) -> Entity:
    name = unquote(uri.split("/resource/", 1)[-1]).replace("_", " ")
    return Entity(_NOT_IN_IRIS.sub(lambda match: quote(match[0]), uri), name)

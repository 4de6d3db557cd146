"""Runs an organisation's own model, and keeps it as a zip of JSON and safetensors."""

import io
import json
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import safetensors.torch
import torch
from pydantic import TypeAdapter

from mlcore.errors import UserError
from mlcore.inference.encoder import Encoder, quiet_transformers, tokenizer_fits
from mlcore.inference.engine import TEXTS_AT_ONCE, Engine, halved
from mlcore.sentiment.blend import Blend
from mlcore.sentiment.ngrams import Ngrams
from mlcore.sentiment.own.cleaning import clean
from mlcore.sentiment.own.heads import PaperNetwork
from mlcore.sentiment.own.lessons import Lessons
from mlcore.sentiment.own.recipe import BLEND, Recipe

FORMAT = 1


class PaperClassifier:
    def __init__(self, recipe: Recipe, encoder: Encoder) -> None:
        self.recipe, self.encoder = recipe, encoder
        self.network = PaperNetwork(encoder.module, recipe.architecture)

    def sequences(self, texts: Sequence[str]) -> list[list[int]]:
        room = self.recipe.max_tokens - 2
        start = room // 2 if self.recipe.keep_end else room
        shown = [clean(text) if self.recipe.clean else text for text in texts]
        return [
            self.encoder.wrap(ids[:start] + ids[max(start, len(ids) - (room - start)) :])
            for first in range(0, len(shown), TEXTS_AT_ONCE)
            for ids in self.encoder.token_ids(shown[first : first + TEXTS_AT_ONCE])
        ]

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self.network, self.encoder)

    def log_odds(self, texts: Sequence[str]) -> list[float]:
        return [row.item() for row in self._engine.run(self.sequences(texts))]


@dataclass(frozen=True)
class OwnModel:
    recipe: Recipe
    classifier: PaperClassifier | Ngrams
    blend: Blend
    lessons: Lessons = field(default_factory=Lessons)
    # In these languages it has only its lessons to add, and leaves polarity to the bundled model.
    bundled_polarity: tuple[str, ...] = ()

    @classmethod
    def untrained(cls) -> Self:
        """Return a blend that gives the bundled model's log-odds."""
        return cls(Recipe(BLEND, epochs=0), Ngrams.untrained(["."]), Blend([0, 1], 0))

    def evidence(self, texts: Sequence[str], bundled: Sequence[float]) -> list[list[float]]:
        own = self.classifier.log_odds(texts)
        if self.recipe.architecture == BLEND:
            return [list(pair) for pair in zip(own, bundled, strict=True)]
        return [[odds] for odds in own]

    def log_odds(self, texts: Sequence[str], bundled: Sequence[float]) -> list[float]:
        """Score the texts. Only the blend reads `bundled`, the bundled model's log-odds."""
        return [self.blend(row) for row in self.evidence(texts, bundled)]

    def to_bytes(self) -> bytes:
        about = {"format": FORMAT, "recipe": asdict(self.recipe), "blend": asdict(self.blend)}
        about |= {"lessons": asdict(self.lessons), "bundled_polarity": self.bundled_polarity}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive, tempfile.TemporaryDirectory() as folder:
            network: torch.nn.Module
            if isinstance(self.classifier, PaperClassifier):
                network = self.classifier.network
                self.classifier.encoder.tokenizer.save_pretrained(folder)
                self.classifier.encoder.module.config.save_pretrained(folder)
            else:
                network = self.classifier
            for path in Path(folder).iterdir():
                archive.write(path, path.name)
            archive.writestr("model.json", json.dumps(about))
            archive.writestr(
                "weights.safetensors", safetensors.torch.save(halved(network.state_dict()))
            )
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            about = json.loads(archive.read("model.json"))
            if about["format"] != FORMAT:
                raise UserError("This sentiment model was written by a newer release. Upgrade.")
            recipe = Recipe(**about["recipe"])
            weights = safetensors.torch.load(archive.read("weights.safetensors"))
            blend = Blend(**about["blend"])
            # Files of 0.4.0 have neither of these.
            lessons = TypeAdapter(Lessons).validate_python(about.get("lessons", {}))
            bundled_polarity = tuple(about.get("bundled_polarity", ()))
            if recipe.architecture == BLEND:
                return cls(recipe, Ngrams(**weights), blend, lessons, bundled_polarity)
            classifier = PaperClassifier(recipe, _untrained_encoder(archive))
        classifier.network.load_state_dict(weights)
        return cls(recipe, classifier, blend, lessons, bundled_polarity)


def _untrained_encoder(archive: zipfile.ZipFile) -> Encoder:
    with tempfile.TemporaryDirectory() as folder:
        archive.extractall(folder, set(archive.namelist()) - {"weights.safetensors"})
        transformers = quiet_transformers()
        config = transformers.AutoConfig.from_pretrained(folder)
        module: Any = transformers.AutoModel.from_config(config, dtype=torch.float32)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    if not tokenizer_fits(tokenizer, module):
        raise UserError(
            "This sentiment model was trained without its base model's tokenizer files, so it "
            "knows no words. Activate another model, or train again."
        )
    return Encoder(tokenizer, module, "")

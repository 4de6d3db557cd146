"""Loads the pretrained transformer that every model here stands on."""

import hashlib
from dataclasses import dataclass
from typing import Any

import transformers

from mlcore.errors import UserError

# The library reports each layer that we leave out on purpose.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@dataclass(frozen=True)
class Encoder:
    tokenizer: Any
    module: Any
    fingerprint: str

    def wrap(self, tokens: list[int]) -> list[int]:
        return [self.tokenizer.cls_token_id, *tokens, self.tokenizer.sep_token_id]

    def tokenize(self, texts: list[str]) -> Any:
        return self.tokenizer(
            texts,
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
            return_attention_mask=False,
            verbose=False,
        )


def load_encoder(source: str, *, fingerprint: str | None = None, **config: Any) -> Encoder:
    """Load by Hugging Face name or from a folder; `fingerprint` demands one particular model."""
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        module = transformers.AutoModel.from_pretrained(source, use_safetensors=True, **config)
    except Exception as error:  # The hub, JSON and safetensors readers share no base class.
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"Cannot load the base model {source!r}. Allow access to huggingface.co, or set "
            f"HOTELPLATFORM_ENCODER to a folder that holds it. Cause: {cause}"
        ) from error
    embeddings = module.get_input_embeddings().weight.detach()
    found = hashlib.sha256(embeddings[::101].half().numpy().tobytes()).hexdigest()
    if fingerprint not in (None, found):
        raise UserError(
            f"{source!r} is not the base model that these weights were trained on. "
            "Correct HOTELPLATFORM_ENCODER, or train again."
        )
    return Encoder(tokenizer, module, found)

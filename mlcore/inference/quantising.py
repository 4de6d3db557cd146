"""Makes an encoder's int8 form, and measures how far that strays from float32."""

from functools import partial
from typing import Any

import torch

from mlcore.inference.kernels import Product, Rows
from mlcore.inference.packed import PackedEncoder
from mlcore.inference.products import Int8Linear, Linear

# These synthetic reviews show which columns are large, and are then read both ways.
SAMPLE = (
    "The room was spotless, and the staff could not have been kinder!",
    "We waited 40 minutes to check in. The shower was cold and it smelled of smoke.",
    "Good value, but thin walls",
    "Cosy two-bedroom flat near the station",
    "位置很好，离地铁站近，早餐也很丰富。",
    "隔音太差了，空调坏了也没人来修",
    "还行",
    "Das Frühstück war lecker, aber das Bett zu hart.",
    "La habitación estaba sucia y nadie nos ayudó.",
    "Отличный вид из окна.",
    "部屋は狭いですが、清潔でした。",
    "الموقع ممتاز والخدمة بطيئة",
)


class _Watched(Linear):
    """Notes the size of each column of its input."""

    def __init__(
        self, sizes: dict[str, torch.Tensor], name: str, weight: torch.Tensor, bias: torch.Tensor
    ) -> None:
        super().__init__(weight, bias, torch.float32)
        self.sizes, self.name = sizes, name

    def __call__(self, rows: Rows) -> Product:
        self.sizes[self.name] = torch.from_numpy(rows.values).square().mean(0).sqrt()
        return super().__call__(rows)


@torch.no_grad()
def quantised(
    encoder: Any, first_token_only: bool, ids: torch.Tensor, mask: torch.Tensor
) -> tuple[PackedEncoder, float]:
    """Also return its error on the sample's tokens, as a share of the spread among them."""

    def read(packed: PackedEncoder) -> torch.Tensor:
        hidden: torch.Tensor = packed(ids, mask).last_hidden_state
        return hidden[mask[:, : hidden.shape[1]]]

    sizes: dict[str, torch.Tensor] = {}
    exact = read(PackedEncoder(encoder, partial(_Watched, sizes), first_token_only))
    quick = PackedEncoder(
        encoder, lambda name, weight, bias: Int8Linear(weight, bias, sizes[name]), first_token_only
    )
    return quick, float((read(quick) - exact).norm() / (exact - exact.mean(0)).norm())

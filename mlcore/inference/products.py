"""Multiplies rows by a layer's weights, in floating point or in int8."""

import numpy as np
import torch

from mlcore.inference import kernels
from mlcore.inference.kernels import Product, Rows

USUAL_ROWS = 512
ROWS_STEP = 32  # oneDNN compiles a kernel for each number of rows, so there must be few of those.


class Linear:
    """Works in floating point."""

    row_type: type = np.float32

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor, precision: torch.dtype) -> None:
        self.weight = torch.ops.mkldnn._reorder_linear_weight(weight.to(precision), USUAL_ROWS)
        self.balance = np.ones(weight.shape[1], np.float32)
        ones = np.ones(len(weight), np.float32)
        self.columns = ones, ones, bias.numpy()

    def blank_rows(self, tokens: int) -> Rows:
        """Return room for its input, which a kernel fills."""
        count = tokens + -tokens % ROWS_STEP
        values: np.ndarray = np.zeros((count, len(self.balance)), self.row_type)
        return Rows(values, np.zeros(count, np.float32), np.zeros(count, np.float32), self.balance)

    def __call__(self, rows: Rows) -> Product:
        sums = self._multiply(torch.from_numpy(rows.values))
        return Product(sums.numpy(), rows.scales, rows.offsets, *self.columns)

    def _multiply(self, values: torch.Tensor) -> torch.Tensor:
        sums: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            values.to(self.weight.dtype), self.weight, None, "none", [], "none"
        )
        return sums.float()


class Int8Linear(Linear):
    """A few large columns would take up int8's range. So their size is shared between the inputs
    and the weights (as in SmoothQuant), and then spread over other columns (as in QuaRot).
    """

    row_type = np.int8

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor, input_sizes: torch.Tensor) -> None:
        # A column that the sample hardly used may still be large in other texts.
        input_sizes = (input_sizes + input_sizes.median() / 2).clamp(min=1e-6)
        weight_sizes = weight.square().mean(0).sqrt().clamp(min=1e-6)
        balance = (weight_sizes / input_sizes).sqrt()
        weight = (weight / balance).contiguous()  # Some checkpoints hold theirs transposed.
        kernels.mix(weight.numpy())
        scales = weight.abs().amax(1).clamp(min=1e-12) / 127
        weight = weight.div_(scales[:, None]).round_()
        self.weight = weight.to(torch.int8).T
        self.balance = balance.numpy() / kernels.mixed_columns(len(balance))
        self.columns = scales.numpy(), (weight.sum(1) * scales).numpy(), bias.numpy()

    def _multiply(self, values: torch.Tensor) -> torch.Tensor:
        return torch._int_mm(values, self.weight)


class QuickHead(torch.nn.Module):
    """Stands in for a linear layer. torch's own uses MKL, which is a third as fast on AMD."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.linear = Linear(layer.weight.detach(), layer.bias.detach(), torch.float32)

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        flat = hidden.flatten(0, -2)
        rows = self.linear.blank_rows(len(flat))
        rows.values[: len(flat)] = flat.numpy()
        product = self.linear(rows)
        scores = torch.from_numpy(product.sums[: len(flat)] + product.bias)
        return scores.view(*hidden.shape[:-1], -1)

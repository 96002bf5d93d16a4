"""Networks are written once, as functions over `Ops`. OpenVINO runs them on a CPU, and torch on a GPU."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float32]
Value: TypeAlias = Any
"""A tensor in a network that is being built. Values can be added with `+`. The first axis is the batch."""


class Ops(Protocol):
    """The layers that a backend offers. Pictures are batch × channels × height × width."""

    def constant(self, array: Array) -> Value: ...

    def linear(self, value: Value, weight: Array, bias: Array, input_range: Array | None = None) -> Value:
        """`weight` is outputs × inputs. It is multiplied in 8 bits where the device allows.

        An `input_range` makes that faster. Its rows hold each input's lowest, highest and mean value, and
        values beyond the limits may be clipped.
        """

    def convolution(self, value: Value, kernel: Array, bias: Array, stride: int, *, exact: bool) -> Value:
        """Pads with zeros by half the kernel. Unless `exact`, it runs in 8 bits where the device allows."""

    def max_pool(self, value: Value, stride: int) -> Value:
        """Over 2 × 2 cells. A stride of 1 keeps the size."""

    def upsample(self, value: Value) -> Value:
        """Doubles the height and the width by repeating cells."""

    def leaky_relu(self, value: Value, slope: float) -> Value: ...

    def attention(self, queries: Value, keys: Value, values: Value) -> Value:
        """Scaled dot-product attention. Each is batch × heads × tokens × width."""

    def matmul(self, left: Value, right: Value) -> Value: ...

    def layer_norm(self, value: Value, weight: Array, bias: Array, epsilon: float) -> Value: ...

    def gelu(self, value: Value) -> Value:
        """With the tanh approximation."""

    def softmax(self, value: Value) -> Value:
        """Over the last axis."""

    def reshape(self, value: Value, *shape: int) -> Value: ...

    def transpose(self, value: Value, *axes: int) -> Value: ...

    def slice(self, value: Value, axis: int, start: int, stop: int) -> Value: ...

    def concatenate(self, values: Sequence[Value], axis: int) -> Value: ...


Definition: TypeAlias = Callable[[Ops, Value], Sequence[Value]]
"""Builds a network's outputs from its input."""


class Network(Protocol):
    """A compiled network. Several threads may call it at the same time."""

    def __call__(self, batch: NDArray[Any]) -> list[Array]: ...

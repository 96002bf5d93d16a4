"""Runs networks on the CPU with OpenVINO. No other module may import it, because of its telemetry."""

import os
import sys
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.labellers.device import Device
from annotator.labellers.network import Array, Definition, Value

# `import openvino` loads its model converter, which reports the import to Google Analytics. The runtime
# itself has no network code, and does without the converter if that cannot be imported.
sys.modules.update(dict.fromkeys(["openvino.tools.ovc", "openvino_telemetry"]))  # type: ignore[arg-type]
# OpenVINO must hear of a limit on oneDNN's instructions, or it asks oneDNN for kernels beyond the limit.
if limit := os.environ.get("ONEDNN_MAX_CPU_ISA"):
    os.environ.setdefault("OV_CPU_MAX_ISA", limit)

import openvino  # noqa: E402
from openvino import opset13 as opset  # noqa: E402

_ACTIVATIONS_SHARING_A_SCALE = 128
_TINY = 1e-12


def has_bfloat16() -> bool:
    """Whether the CPU has instructions for it. Without them it is emulated, and slower than float32."""
    return bool(_core().get_property("CPU", "INFERENCE_PRECISION_HINT") == openvino.Type.bf16)


class OpenVinoNetwork:
    """Compiled for one size of batch, which is faster than for any. A smaller batch is padded."""

    def __init__(self, definition: Definition, input_shape: Sequence[int], device: Device) -> None:
        self._shape = input_shape
        batch = opset.parameter(list(input_shape), np.float32)
        model = openvino.Model(list(definition(_OpenVinoOps(device.int8), batch)), [batch])
        settings = {
            "INFERENCE_PRECISION_HINT": "bf16" if device.precision == "bfloat16" else "f32",
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": _ACTIVATIONS_SHARING_A_SCALE,
            "INFERENCE_NUM_THREADS": device.cores,
            "NUM_STREAMS": str(device.streams),
            "PERFORMANCE_HINT": "THROUGHPUT" if device.streams > 1 else "LATENCY",
            "ENABLE_CPU_PINNING": False,
        }
        self._compiled = _core().compile_model(model, "CPU", settings)
        self._this_thread = threading.local()

    def __call__(self, batch: NDArray[Any]) -> list[Array]:
        if not hasattr(self._this_thread, "request"):
            self._this_thread.request = self._compiled.create_infer_request()
        size = self._shape[0]
        padded = np.concatenate([batch, *[batch[:1]] * (-len(batch) % size)]) if len(batch) % size else batch
        steps = padded.astype(np.float32, order="C", copy=False).reshape(-1, *self._shape)
        answers = [self._this_thread.request.infer([step], share_inputs=True).to_tuple() for step in steps]
        outputs = answers[0] if len(answers) == 1 else map(np.concatenate, zip(*answers, strict=True))
        return [output[: len(batch)] for output in outputs]


class _OpenVinoOps:
    def __init__(self, int8: bool) -> None:
        self._int8 = int8

    def constant(self, array: Array) -> Value:
        return opset.constant(np.ascontiguousarray(array, np.float32), shared_memory=True)

    def linear(self, value: Value, weight: Array, bias: Array, input_range: Array | None = None) -> Value:
        if not self._int8:
            return opset.matmul(value, self.constant(weight), False, True) + self.constant(bias)
        if _has_vnni():
            if input_range is not None:
                return self._linear_in_range(value, weight, bias, *input_range)
            return self.rounded_product(value, weight) + self.constant(bias)
        # Without VNNI, only convolutions have fast 8-bit kernels.
        peaks = self._peaks(value, 2)
        pixels = self.transpose(opset.unsqueeze(opset.divide(value, peaks), _integers(1)), 0, 3, 1, 2)
        product = self._convolve(self._to_8_bits(pixels), self._rounded(weight[:, :, None, None], 63), 1, 1)
        return opset.squeeze(self.transpose(product, 0, 2, 3, 1), _integers(1)) * peaks + self.constant(bias)

    def _linear_in_range(
        self, value: Value, weight: Array, bias: Array, low: Array, high: Array, mean: Array
    ) -> Value:
        """Round each input to 256 levels between its own limits. The weights and bias undo the scaling."""
        step = (high - low) / 255
        low = np.rint(low / step) * step  # so that zero, the commonest value, is one of the levels
        limits = (self.constant(limit[None, None]) for limit in (low, low + 255 * step))
        levels = opset.fake_quantize(value, *limits, self._number(0), self._number(255), 256)
        integers, scales = _to_integers(weight * step, 127)
        # With this bias, rounding the weights causes no error on the mean input.
        bias = bias + weight @ mean - scales[:, 0] * (integers @ ((mean - low) / step))
        return opset.matmul(levels, self._scaled(integers, scales), False, True) + self.constant(bias)

    def rounded_product(self, value: Value, weight: Array) -> Value:
        """Given 8-bit weights, OpenVINO rounds the activations too, if the CPU has VNNI instructions."""
        return opset.matmul(value, self._rounded(weight, 127), False, True)

    def convolution(self, value: Value, kernel: Array, bias: Array, stride: int, *, exact: bool) -> Value:
        size = kernel.shape[-1]
        if self._int8 and not exact:
            peak = self._peaks(value, 1, 2, 3)
            rounded = self._to_8_bits(opset.divide(value, peak))
            product = (
                self._convolve(rounded, self._rounded(kernel, 127 if _has_vnni() else 63), size, stride)
                * peak
            )
        else:
            product = self._convolve(value, self.constant(kernel), size, stride)
        return product + self.constant(bias[None, :, None, None])

    def max_pool(self, value: Value, stride: int) -> Value:
        return opset.max_pool(value, [stride] * 2, [1, 1], [0, 0], [2 - stride] * 2, [2, 2]).output(0)

    def upsample(self, value: Value) -> Value:
        doubled = self.constant(np.array([2, 2], np.float32))
        return opset.interpolate(
            value, doubled, "nearest", "scales", None, None, "asymmetric", "floor", axes=_integers(2, 3)
        )

    def leaky_relu(self, value: Value, slope: float) -> Value:
        return opset.prelu(value, self._number(slope))

    def attention(self, queries: Value, keys: Value, values: Value) -> Value:
        logits = opset.matmul(queries, keys, False, True) * self._number(keys.shape[-1] ** -0.5)
        return self.matmul(self.softmax(logits), values)

    def matmul(self, left: Value, right: Value) -> Value:
        return opset.matmul(left, right, False, False)

    def layer_norm(self, value: Value, weight: Array, bias: Array, epsilon: float) -> Value:
        normal = opset.mvn(value, _integers(-1), True, epsilon, "inside_sqrt")
        return normal * self.constant(weight) + self.constant(bias)

    def gelu(self, value: Value) -> Value:
        # The two forms differ by less than rounding to 8 bits does, and OpenVINO's "erf" is the faster.
        return opset.gelu(value, "erf" if self._int8 else "tanh")

    def softmax(self, value: Value) -> Value:
        return opset.softmax(value, -1)

    def reshape(self, value: Value, *shape: int) -> Value:
        return opset.reshape(value, _integers(*shape), False)

    def transpose(self, value: Value, *axes: int) -> Value:
        return opset.transpose(value, _integers(*axes))

    def slice(self, value: Value, axis: int, start: int, stop: int) -> Value:
        return opset.slice(value, *map(_integers, (start, stop, 1, axis)))

    def concatenate(self, values: Sequence[Value], axis: int) -> Value:
        return opset.concat(list(values), axis)

    def _convolve(self, value: Value, kernel: Value, size: int, stride: int) -> Value:
        return opset.convolution(value, kernel, [stride] * 2, [size // 2] * 2, [size // 2] * 2, [1, 1])

    def _peaks(self, value: Value, *axes: int) -> Value:
        """The largest magnitudes along the axes. Dividing by them needs no calibration photos."""
        most, least = (
            extreme(value, _integers(*axes), True) for extreme in (opset.reduce_max, opset.reduce_min)
        )
        return opset.maximum(most, least * self._number(-1)) + self._number(_TINY)

    def _to_8_bits(self, value: Value) -> Value:
        """Round values between -1 and 1."""
        return opset.fake_quantize(value, *[self._number(-128 / 127), self._number(1)] * 2, 256)

    def _number(self, number: float) -> Value:
        return self.constant(np.array([number], np.float32))

    def _rounded(self, weight: Array, limit: int) -> Value:
        return self._scaled(*_to_integers(weight, limit))

    def _scaled(self, integers: Array, scales: Array) -> Value:
        return opset.convert(opset.constant(integers.astype(np.int8)), np.float32) * self.constant(scales)


def _to_integers(weight: Array, limit: int) -> tuple[Array, Array]:
    """The weights as whole numbers, and a scale for each output. Without VNNI, any over 63 can overflow."""
    largest = np.abs(weight).max(axis=tuple(range(1, weight.ndim)), keepdims=True)
    scales = np.maximum(largest, _TINY) / limit
    integers = weight / scales
    return np.rint(integers, out=integers), scales


@cache
def _has_vnni() -> bool:
    """OpenVINO has no property that tells, so this checks whether it rounds small activations to zero."""
    ones = np.ones((_ACTIVATIONS_SHARING_A_SCALE,) * 2, np.float32)
    rows = np.full((1, *ones.shape), 0.001, np.float32)
    rows[..., 0] = 1
    network = OpenVinoNetwork(
        lambda _, value: [_OpenVinoOps(int8=True).rounded_product(value, ones)], rows.shape, Device(cores=1)
    )
    return not np.allclose(network(rows)[0], rows.sum(axis=-1), rtol=0.01)


def _integers(*numbers: int) -> Value:
    return opset.constant(np.array(numbers, np.int64))


@cache
def _core() -> Any:
    return openvino.Core()

"""Runs networks with torch: Pickset's own on a GPU, and those of other libraries on any device."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import torch
from numpy.typing import NDArray
from torch import Tensor, fx, nn
from torch.nn import functional

from annotator.labellers.device import Device
from annotator.labellers.network import Array, Definition, Value

_Result = TypeVar("_Result")
_gpu_threads = ThreadPoolExecutor(2)
"""CUDA's libraries take seconds to set up in each thread, so two take turns for all the lanes."""


def infer(device: Device, work: Callable[[], _Result]) -> _Result:
    """Run `work`, which uses the device, without gradients and on a thread that suits the device."""
    without_gradients = torch.inference_mode()(work)
    return without_gradients() if device.where == "cpu" else _gpu_threads.submit(without_gradients).result()


def working_gpu() -> Device | None:
    """None also for a GPU that this build of torch has no kernels for, such as a GTX 1080 or a V100."""
    try:
        if torch.cuda.is_available():
            has_tensor_cores = torch.cuda.get_device_capability() >= (7, 0)
            device = Device("cuda", "float16" if has_tensor_cores else "float32", batch_size=16)
        elif torch.backends.mps.is_available():
            device = Device("mps", "float16", batch_size=8)
        else:
            return None
        # torch calls such a GPU available, and fails only when it launches a kernel.
        ones = torch.ones(1, 1, 1, 1, device=device.where, dtype=dtype(device))
        functional.conv2d(ones, ones @ ones).item()
    except RuntimeError:
        return None
    return device


def dtype(device: Device) -> torch.dtype:
    precision: torch.dtype = getattr(torch, device.precision)
    return precision


def move(network: nn.Module, device: Device) -> nn.Module:
    """Put a convolutional network on the device, in the memory layout that its kernels run fastest in."""
    if device.where == "cpu":
        torch.set_num_threads(max(1, device.cores // device.streams))
    network.requires_grad_(False).eval()
    return network.to(device.where, dtype(device), memory_format=torch.channels_last)  # type: ignore[call-overload, no-any-return]


def stack(photos: Sequence[Tensor], device: Device) -> Tensor:
    """Join height × width × colour tensors into one batch for a convolutional network."""
    return torch.stack([photo.to(device.where, dtype(device)) for photo in photos]).permute(0, 3, 1, 2)


class TorchNetwork:
    def __init__(self, definition: Definition, device: Device) -> None:
        self._device = device
        # Tracing runs the definition once, so the weights are copied to the device once.
        self.on_tensors = fx.symbolic_trace(lambda batch: list(definition(_TorchOps(device), batch)))

    def __call__(self, batch: NDArray[Any]) -> list[Array]:
        def run() -> list[Array]:
            tensor = torch.tensor(batch, device=self._device.where).to(dtype(self._device))
            return [output.float().cpu().numpy() for output in self.on_tensors(tensor)]

        return infer(self._device, run)


class _TorchOps:
    def __init__(self, device: Device) -> None:
        self._device = device

    def constant(self, array: Array) -> Value:
        return torch.tensor(array, device=self._device.where, dtype=dtype(self._device))

    def linear(self, value: Value, weight: Array, bias: Array, input_range: Array | None = None) -> Value:
        return functional.linear(value, self.constant(weight), self.constant(bias))

    def convolution(self, value: Value, kernel: Array, bias: Array, stride: int, *, exact: bool) -> Value:
        weight = self.constant(kernel).contiguous(memory_format=torch.channels_last)
        return functional.conv2d(value, weight, self.constant(bias), stride, kernel.shape[-1] // 2)

    def max_pool(self, value: Value, stride: int) -> Value:
        padded = functional.pad(value, (0, 2 - stride) * 2, value=-torch.inf)
        return functional.max_pool2d(padded, 2, stride)

    def upsample(self, value: Value) -> Value:
        return functional.interpolate(value, scale_factor=2)

    def leaky_relu(self, value: Value, slope: float) -> Value:
        return functional.leaky_relu(value, slope)

    def attention(self, queries: Value, keys: Value, values: Value) -> Value:
        return functional.scaled_dot_product_attention(queries, keys, values)

    def matmul(self, left: Value, right: Value) -> Value:
        return torch.matmul(left, right)

    def layer_norm(self, value: Value, weight: Array, bias: Array, epsilon: float) -> Value:
        return functional.layer_norm(value, weight.shape, self.constant(weight), self.constant(bias), epsilon)

    def gelu(self, value: Value) -> Value:
        return functional.gelu(value, approximate="tanh")

    def softmax(self, value: Value) -> Value:
        return value.softmax(dim=-1)

    def reshape(self, value: Value, *shape: int) -> Value:
        return value.reshape(shape)

    def transpose(self, value: Value, *axes: int) -> Value:
        return value.permute(axes)

    def slice(self, value: Value, axis: int, start: int, stop: int) -> Value:
        return value.narrow(axis, start, stop - start)

    def concatenate(self, values: Sequence[Value], axis: int) -> Value:
        return torch.cat(list(values), axis)

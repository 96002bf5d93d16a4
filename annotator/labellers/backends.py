"""Chooses the device and its backend. Each is imported only when used: a CPU needs no torch."""

import importlib.metadata
import os
import platform
from collections.abc import Sequence

from annotator.labellers.device import Device, has_gpu
from annotator.labellers.network import Definition, Network


def best_device() -> Device:
    """A GPU that the installed torch can use, or else the CPU, in its fastest safe precision."""
    torch = next(iter(importlib.metadata.distributions(name="torch")), None)
    if torch and (has_gpu() or "rocm" in torch.version):
        from annotator.labellers.torch_backend import working_gpu

        if gpu := working_gpu():
            return _as_asked(gpu)
    return best_cpu()


def best_cpu() -> Device:
    from annotator.labellers.openvino_backend import has_bfloat16

    if platform.machine().lower() not in {"x86_64", "amd64"}:
        return Device()  # lower precisions are measured only on x86
    return _as_asked(Device("cpu", "bfloat16" if has_bfloat16() else "float32", int8=True))


def compile_network(definition: Definition, input_shape: Sequence[int], device: Device) -> Network:
    """`input_shape` starts with how many items a CPU runs together. A call may bring any number."""
    if device.where == "cpu":
        from annotator.labellers.openvino_backend import OpenVinoNetwork

        return OpenVinoNetwork(definition, input_shape, device)
    from annotator.labellers.torch_backend import TorchNetwork

    return TorchNetwork(definition, device)


def _as_asked(device: Device) -> Device:
    return device.exact() if os.environ.get("PICKSET_FLOAT32") == "1" else device

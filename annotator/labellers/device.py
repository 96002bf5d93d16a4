"""Where models run, and in which precision."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Device:
    """Move a network and its input there with `.to(device.where, device.precision)`."""

    where: torch.device
    precision: torch.dtype
    batch_size: int
    """To start with: running out of memory lowers it."""

    def take(self, network: nn.Module) -> nn.Module:
        """Move a convolutional network here, in the layout that its kernels run fastest in."""
        network.requires_grad_(False).eval()
        return network.to(self.where, self.precision, memory_format=torch.channels_last)  # type: ignore[call-overload, no-any-return]

    def stack(self, photos: Sequence[Tensor]) -> Tensor:
        """Height × width × colour tensors, as one batch for such a network."""
        return torch.stack([photo.to(self.where, self.precision) for photo in photos]).permute(0, 3, 1, 2)


PLAIN_CPU = Device(torch.device("cpu"), torch.float32, batch_size=4)


def best_device() -> Device:
    """CUDA or Apple's MPS when present, else the CPU, in its fastest safe precision."""
    device = _fastest_device()
    return replace(device, precision=torch.float32) if os.environ.get("PICKSET_FLOAT32") == "1" else device


def _fastest_device() -> Device:
    if torch.cuda.is_available():
        has_tensor_cores = torch.cuda.get_device_capability() >= (7, 0)
        return Device(torch.device("cuda"), torch.float16 if has_tensor_cores else torch.float32, 16)
    if torch.backends.mps.is_available():
        return Device(torch.device("mps"), torch.float16, 8)
    # Without these instructions bfloat16 is emulated, and slower than float32.
    if torch.cpu._is_avx512_bf16_supported():
        return Device(torch.device("cpu"), torch.bfloat16, PLAIN_CPU.batch_size)
    return PLAIN_CPU


def is_out_of_memory(error: Exception) -> bool:
    """Only CUDA has an exception type for it; the CPU and MPS allocators raise `RuntimeError`."""
    wordings = ("out of memory", "can't allocate memory", "not enough memory", "ALLOC_FAILED")
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or any(
        wording in str(error) for wording in wordings
    )

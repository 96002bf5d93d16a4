"""SigLIP 2's image and text networks, read straight from the published safetensors file.

Importing transformers would take longer than labelling a small folder. The tests hold these to its outputs.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from annotator.labellers.device import Device

IMAGE_SIDE = 224
GRID = 14
_WIDTH = 768
_PATCH = IMAGE_SIDE // GRID
_HEADS = 12
_LAYERS = 12
_TOKENS = 64
_TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"


class _Tower:
    """The transformer encoder that the two networks have in common."""

    def __init__(self, folder: Path, prefix: str, device: Device) -> None:
        self._device = device
        self._file = cast(Any, safe_open(folder / "model.safetensors", "pt"))
        names = self._file.keys()
        self._weights: dict[str, Tensor] = {
            name.removeprefix(prefix): self._file.get_tensor(name).to(device.where, device.precision)
            for name in names
            if name.startswith(prefix) and name != _TOKEN_TABLE
        }
        # In bfloat16 on a CPU, PyTorch's own choice of kernels takes a third longer than oneDNN's below.
        self._tuned_for_cpu = device.where.type == "cpu" and device.precision == torch.bfloat16
        if self._tuned_for_cpu:
            for name, weight in self._weights.items():
                if name.endswith((".fc1.weight", ".fc2.weight", "_proj.weight", "head.weight")):
                    self._weights[name] = torch.ops.mkldnn._reorder_linear_weight(weight, GRID * GRID)

    def _encode(self, tokens: Tensor) -> Tensor:
        tokens = tokens + self._weights["embeddings.position_embedding.weight"]
        for layer in (f"encoder.layers.{number}" for number in range(_LAYERS)):
            tokens += self._attend(self._norm(tokens, f"{layer}.layer_norm1"), f"{layer}.self_attn")
            tokens += self._mlp(self._norm(tokens, f"{layer}.layer_norm2"), f"{layer}.mlp")
        return tokens

    def _attend(self, tokens: Tensor, name: str) -> Tensor:
        query, key, value = (_split_heads(self._linear(tokens, f"{name}.{part}_proj")) for part in "qkv")
        if self._tuned_for_cpu:
            mixed = (query / query.shape[-1] ** 0.5 @ key.mT).softmax(dim=-1) @ value
        else:
            mixed = functional.scaled_dot_product_attention(query, key, value)
        return self._linear(_join_heads(mixed), f"{name}.out_proj")

    def _mlp(self, tokens: Tensor, name: str) -> Tensor:
        return self._linear(self._linear(tokens, f"{name}.fc1", gelu=True), f"{name}.fc2")

    def _linear(self, tokens: Tensor, name: str, *, gelu: bool = False) -> Tensor:
        if self._tuned_for_cpu:
            activation: tuple[str, list[float], str] = ("gelu", [], "tanh") if gelu else ("none", [], "")
            fused: Tensor = torch.ops.mkldnn._linear_pointwise(
                tokens, *self._weight_and_bias(name), *activation
            )
            return fused
        product = functional.linear(tokens, *self._weight_and_bias(name))
        return functional.gelu(product, approximate="tanh") if gelu else product

    def _norm(self, tokens: Tensor, name: str) -> Tensor:
        return functional.layer_norm(tokens, (_WIDTH,), *self._weight_and_bias(name), eps=1e-6)

    def _weight_and_bias(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


class ImageTower(_Tower):
    def __init__(self, folder: Path, device: Device) -> None:
        super().__init__(folder, "vision_model.", device)

    def patches(self, pixels: Tensor) -> Tensor:
        """From photos × 224 × 224 × 3 bytes to photos × 196 × 768."""
        levels = (pixels.to(self._device.where) / 127.5 - 1).to(self._device.precision)
        squares = levels.reshape(-1, GRID, _PATCH, GRID, _PATCH, 3).permute(0, 1, 3, 5, 2, 4)
        weight, bias = self._weight_and_bias("embeddings.patch_embedding")
        tokens = functional.linear(squares.reshape(len(pixels), GRID * GRID, -1), weight.flatten(1), bias)
        return self._norm(self._encode(tokens), "post_layernorm")

    def pool(self, patches: Tensor, windows: Tensor) -> Tensor:
        """Unit vectors, photos × windows × 768: the model's pooling head over each mask of patches."""
        weights = self._weights["head.attention.in_proj_weight"].chunk(3)
        biases = self._weights["head.attention.in_proj_bias"].chunk(3)
        sources = (self._weights["head.probe"], patches, patches)
        probe, key, value = map(_split_heads, map(functional.linear, sources, weights, biases))
        query = probe.expand(len(patches), -1, len(windows), -1).contiguous()
        mixed = functional.scaled_dot_product_attention(query, key, value, windows.to(patches.device))
        pooled = self._linear(_join_heads(mixed), "head.attention.out_proj")
        pooled += self._mlp(self._norm(pooled, "head.layernorm"), "head.mlp")
        return functional.normalize(pooled.float(), dim=-1)


class TextTower(_Tower):
    def __init__(self, folder: Path, device: Device) -> None:
        from tokenizers import Tokenizer

        super().__init__(folder, "text_model.", device)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_TOKENS)
        self._tokenizer.enable_padding(length=_TOKENS)

    def embed(self, texts: Sequence[str]) -> Tensor:
        """Unit vectors, texts × 768. The model was trained on lower case."""
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch([text.lower() for text in texts])]
        # The token table is half of the file; only the rows in use are read.
        tokens = self._file.get_tensor(_TOKEN_TABLE)[torch.tensor(ids)]
        last = self._encode(tokens.to(self._device.where, self._device.precision))[:, -1]
        return functional.normalize(
            self._linear(self._norm(last, "final_layer_norm"), "head").float(), dim=-1
        )


def _split_heads(tokens: Tensor) -> Tensor:
    return tokens.reshape(len(tokens), -1, _HEADS, _WIDTH // _HEADS).transpose(1, 2)


def _join_heads(tokens: Tensor) -> Tensor:
    return tokens.transpose(1, 2).flatten(2)

"""SigLIP 2's image and text networks, read straight from the published safetensors file.

The tests hold them to the outputs of the transformers library.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from annotator.labellers.backends import best_cpu, compile_network
from annotator.labellers.device import Device
from annotator.labellers.network import Array, Ops, Value
from annotator.labellers.siglip_tokenizer import QuickTokenizer

IMAGE_SIDE = 224
GRID = 14
_WIDTH = 768
_PATCH = IMAGE_SIDE // GRID
_PATCHES = GRID * GRID
_HEADS = 12
_HEAD_WIDTH = _WIDTH // _HEADS
_LAYERS = 12
_TOKENS = 64
_MASKED = -1e4
_PHOTOS_TOGETHER = 2
RANGES_FILE = "siglip2_ranges.npz"


class ImageTower:
    """Embeds the whole photo, then each of the regions, then each patch. A region is a mask of patches."""

    def __init__(self, folder: Path, regions: NDArray[np.bool_], device: Device) -> None:
        masks = np.concatenate([np.ones((1, _PATCHES), bool), regions])

        def definition(ops: Ops, pixels: Value) -> list[Value]:
            layers = _Layers(ops, _mapped_weights(folder), "vision_model", _PATCHES, _shipped_ranges())
            return [layers.pool(layers.norm(layers.encode(layers.patches(pixels)), "post_layernorm"), masks)]

        self._network = compile_network(definition, (_PHOTOS_TOGETHER, IMAGE_SIDE, IMAGE_SIDE, 3), device)

    def embed(self, pixels: NDArray[np.uint8]) -> Array:
        """From photos × 224 × 224 × 3 bytes to unit vectors, photos × windows × 768."""
        return _unit_length(self._network(pixels)[0])


class TextTower:
    """Runs on the CPU, where a few texts are done before a GPU would have started."""

    def __init__(self, folder: Path, device: Device | None = None) -> None:
        weights = _mapped_weights(folder)

        def definition(ops: Ops, tokens: Value) -> list[Value]:
            layers = _Layers(ops, weights, "text_model", _TOKENS, {})
            last = ops.slice(layers.encode(tokens), 1, _TOKENS - 1, _TOKENS)
            return [layers.linear(layers.norm(last, "final_layer_norm"), "head")]

        self._network = compile_network(
            definition, (1, _TOKENS, _WIDTH), device or replace(best_cpu(), int8=False)
        )
        self._tokenizer = QuickTokenizer(folder / "tokenizer.json", _TOKENS)
        self._table = weights["text_model.embeddings.token_embedding.weight"]

    def embed(self, texts: Sequence[str]) -> Array:
        """Unit vectors, texts × 768. The model was trained on lower case."""
        token_ids = [self._tokenizer.token_ids(text.lower()) for text in texts]
        return _unit_length(self._network(self._table[np.array(token_ids)])[0][:, 0])


class _Layers:
    """The layers of one tower, by their names in the weights file."""

    def __init__(
        self, ops: Ops, weights: Mapping[str, Array], tower: str, tokens: int, ranges: Mapping[str, Array]
    ) -> None:
        """`ranges` holds, by a linear layer's name, the `input_range` of `Ops.linear`."""
        self._ops, self._weights, self._ranges = ops, weights, ranges
        self._tower, self._tokens = tower, tokens

    def patches(self, pixels: Value) -> Value:
        ops = self._ops
        levels = pixels * self._number(1 / 127.5) + self._number(-1)
        squares = ops.transpose(ops.reshape(levels, -1, _PATCH, GRID, _PATCH * 3), 0, 2, 1, 3)
        weight, bias = self._weight_and_bias("embeddings.patch_embedding")
        flat_weight = ops.constant(weight.transpose(2, 3, 1, 0).reshape(-1, _WIDTH))
        # Not `linear`: in 8 bits, this one small layer would cause a quarter of the network's error.
        product = ops.matmul(ops.reshape(squares, -1, _PATCHES, _PATCH * _PATCH * 3), flat_weight)
        return product + ops.constant(bias)

    def encode(self, tokens: Value) -> Value:
        tokens = tokens + self._ops.constant(self._read("embeddings.position_embedding.weight"))
        for layer in (f"encoder.layers.{number}" for number in range(_LAYERS)):
            tokens = tokens + self._attend(self.norm(tokens, f"{layer}.layer_norm1"), f"{layer}.self_attn")
            tokens = tokens + self._mlp(self.norm(tokens, f"{layer}.layer_norm2"), f"{layer}.mlp")
        return tokens

    def pool(self, patches: Value, masks: NDArray[np.bool_]) -> Value:
        """The model's attention pooling over each mask, then over each single patch."""
        ops = self._ops
        weights = np.split(self._read("head.attention.in_proj_weight"), 3)
        biases = np.split(self._read("head.attention.in_proj_bias"), 3)
        probe = (self._read("head.probe") @ weights[0].T + biases[0]) / _HEAD_WIDTH**0.5
        # The query is the same for every photo, so it is multiplied into the keys' weights.
        by_head = probe.reshape(_HEADS, 1, -1) @ weights[1].reshape(_HEADS, -1, _WIDTH)
        logits = ops.transpose(ops.matmul(patches, ops.constant(by_head[:, 0].T)), 0, 2, 1)
        logits = ops.reshape(logits, -1, _HEADS, 1, _PATCHES)
        values = ops.linear(patches, weights[2], biases[2])
        shares = ops.softmax(logits + ops.constant(np.where(masks, 0, _MASKED).astype(np.float32)))
        mixed = self._join_heads(ops.matmul(shares, self._by_head(values)), len(masks))
        # Attention over one patch gives that patch's value.
        pooled = self.linear(ops.concatenate([mixed, values], 1), "head.attention.out_proj")
        return pooled + self._mlp(self.norm(pooled, "head.layernorm"), "head.mlp")

    def linear(self, tokens: Value, name: str) -> Value:
        return self._ops.linear(tokens, *self._weight_and_bias(name), self._ranges.get(name))

    def norm(self, tokens: Value, name: str) -> Value:
        return self._ops.layer_norm(tokens, *self._weight_and_bias(name), 1e-6)

    def _attend(self, tokens: Value, name: str) -> Value:
        ops = self._ops
        weights, biases = zip(*(self._weight_and_bias(f"{name}.{part}_proj") for part in "qkv"), strict=True)
        input_range = self._ranges.get(f"{name}.q_proj")
        joined = ops.linear(tokens, np.concatenate(weights), np.concatenate(biases), input_range)
        parts = (ops.slice(joined, 2, at, at + _WIDTH) for at in (0, _WIDTH, 2 * _WIDTH))
        mixed = ops.attention(*map(self._by_head, parts))
        return self.linear(self._join_heads(mixed, self._tokens), f"{name}.out_proj")

    def _mlp(self, tokens: Value, name: str) -> Value:
        return self.linear(self._ops.gelu(self.linear(tokens, f"{name}.fc1")), f"{name}.fc2")

    def _by_head(self, tokens: Value) -> Value:
        """Batch × heads × tokens × 64."""
        split = self._ops.reshape(tokens, -1, self._tokens, _HEADS, _HEAD_WIDTH)
        return self._ops.transpose(split, 0, 2, 1, 3)

    def _join_heads(self, tokens: Value, count: int) -> Value:
        return self._ops.reshape(self._ops.transpose(tokens, 0, 2, 1, 3), -1, count, _WIDTH)

    def _number(self, number: float) -> Value:
        return self._ops.constant(np.array([number], np.float32))

    def _weight_and_bias(self, name: str) -> tuple[Array, Array]:
        return self._read(f"{name}.weight"), self._read(f"{name}.bias")

    def _read(self, name: str) -> Array:
        return self._weights[f"{self._tower}.{name}"]


def _shipped_ranges() -> dict[str, Array]:
    """The input ranges of the image network's layers, which `scripts.siglip_ranges` measures."""
    with files("annotator.resources").joinpath(RANGES_FILE).open("rb") as file, np.load(file) as ranges:
        return {name: rows.astype(np.float32) for name, rows in ranges.items()}


def _mapped_weights(folder: Path) -> dict[str, Array]:
    """The file's float32 tensors, as views of a memory map. The safetensors library would copy each."""
    # Copy-on-write, because OpenVINO shares only writable arrays.
    data = np.asarray(np.memmap(folder / "model.safetensors", np.uint8, "c"))
    # The format is the header's length in 8 bytes, the header in JSON, and then the tensors.
    header, tensors = np.split(data[8:], [int.from_bytes(data[:8], "little")])
    return {
        name: tensors[slice(*entry["data_offsets"])].view("<f4").reshape(entry["shape"])
        for name, entry in json.loads(header.tobytes()).items()
        if entry.get("dtype") == "F32"
    }


def _unit_length(vectors: Array) -> Array:
    return cast(Array, vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))

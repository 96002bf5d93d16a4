"""Measure the ranges in which SigLIP 2's image network rounds values to 8 bits, on the demo album."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from transformers import SiglipImageProcessor, SiglipVisionModel

from annotator.images.decoder import decode
from annotator.labellers import demo_album
from annotator.labellers.siglip_towers import RANGES_FILE
from scripts.siglip_files import RESOURCES, siglip_folder

# Clipping costs far more than coarse steps do, and other photos excite other channels. So every channel gets
# at least the range of a wide one, and a margin.
_WIDE_PERCENTILE = 90
_MARGIN = 1.3
_OUTLIER_RATIO = 10
"""A layer gets no range if one channel is this many times as wide as a wide one."""


def input_range(by_photo: NDArray[np.float32]) -> NDArray[np.float16] | None:
    """From each photo's lowest, highest and mean value of each channel to the same for any photo."""
    low, high, mean = by_photo[:, 0].min(axis=0), by_photo[:, 1].max(axis=0), by_photo[:, 2].mean(axis=0)
    if np.max(high - low) > _OUTLIER_RATIO * np.percentile(high - low, _WIDE_PERCENTILE):
        return None
    below, above = (
        _MARGIN * np.maximum(reach, np.percentile(reach, _WIDE_PERCENTILE))
        for reach in (mean - low, high - mean)
    )
    return np.array([mean - below, mean + above, mean], np.float16)


def main() -> None:
    model = SiglipVisionModel.from_pretrained(siglip_folder()).requires_grad_(False)
    # Fixed ranges in the first block would double the network's error.
    names = {
        layer: name
        for name, layer in model.encoder.named_modules(prefix="encoder")
        if name.endswith(("q_proj", "out_proj", "fc1", "fc2")) and not name.startswith("encoder.layers.0.")
    }
    seen = defaultdict(list)

    def record(layer: object, inputs: tuple[NDArray[np.float32]]) -> None:
        tokens = np.asarray(inputs[0][0])
        seen[names[layer]].append([tokens.min(axis=0), tokens.max(axis=0), tokens.mean(axis=0)])

    for layer in names:
        layer.register_forward_pre_hook(record)
    for file in sorted(demo_album.photo_folder().glob("*.jpg")):
        model(SiglipImageProcessor(resample=2)(decode(file), return_tensors="pt").pixel_values)
    ranges = {name: input_range(np.array(by_photo)) for name, by_photo in seen.items()}
    np.savez(RESOURCES / RANGES_FILE, **{name: rows for name, rows in ranges.items() if rows is not None})


if __name__ == "__main__":
    main()

"""What all object detectors share: the letterbox on the way in, scores and boxes on the way out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from PIL.Image import Image
from torch import Tensor
from torch.nn import functional
from torchvision.ops import batched_nms

from annotator.labellers import torch_backend
from annotator.labellers.backends import compile_network
from annotator.labellers.classes import ClassScale
from annotator.labellers.device import Device
from annotator.labellers.network import Definition
from annotator.study.labels.scores import Box, ModelRun, PhotoScores

# Photos of the size that detectors are trained and tested on, up to about a megapixel, are not reduced.
_LEAST_DECODED_SIDE = 512
_BOXES_FROM = 0.2
_MOST_CLASSES_BOXED = 20
_MOST_BOXES_A_CLASS = 10
_CANDIDATES_A_CLASS = 50
_SAME_OBJECT_OVERLAP = 0.45

BoxNetwork = Callable[[Tensor], tuple[Tensor, Tensor]]
"""From a batch of pictures to photos × 4 edges × boxes, and photos × classes × boxes."""


@dataclass(frozen=True)
class Letterboxed:
    pixels: Tensor
    photo_area: tuple[int, int, int, int]
    """Left, top, width and height."""


@dataclass(frozen=True)
class Letterbox:
    """Fits a photo into a square exactly as the detector's authors do: scores depend on the details."""

    side: int
    fill: float
    like_darknet: bool

    def __call__(self, photo: Image, precision: torch.dtype) -> Letterboxed:
        width, height = (max(1, length * self.side // max(photo.size)) for length in photo.size)
        left, top = (self.side - width) // 2, (self.side - height) // 2
        source = torch.from_numpy(np.array(photo))[None].permute(0, 3, 1, 2).float()
        fitted = functional.interpolate(
            source, (height, width), mode="bilinear", align_corners=self.like_darknet
        )
        if self.like_darknet and _darknet_loses_last_row(photo.height, height):
            fitted[:, :, -1] = 0
        pixels = torch.full((self.side, self.side, 3), self.fill, dtype=precision)
        pixels[top : top + height, left : left + width] = fitted[0].permute(1, 2, 0) / 255
        return Letterboxed(pixels, (left, top, width, height))


def _darknet_loses_last_row(height: int, new_height: int) -> bool:
    """Where float32 puts the last row a hair too high, Darknet's resizing paints it black."""
    last, new_last = np.float32(height - 1), np.float32(new_height - 1)
    return bool(new_last and new_last * (last / new_last) < last)


def anchor_network(
    definition: Definition, side: int, anchors: Sequence[Sequence[tuple[int, int]]], device: Device
) -> BoxNetwork:
    """Compile a network whose outputs are YOLOv3's heads, and decode their boxes."""
    network = compile_network(definition, (1, 3, side, side), device)

    def find_boxes(pixels: Tensor) -> tuple[Tensor, Tensor]:
        if isinstance(network, torch_backend.TorchNetwork):
            heads = network.on_tensors(pixels)  # the heads are too large to leave a GPU
        else:
            heads = map(torch.from_numpy, network(pixels.float().numpy()))
        boxes, scores = [], []
        for head, sizes in zip(heads, anchors, strict=True):
            for cells, size in zip(head.float().chunk(len(sizes), dim=1), sizes, strict=True):
                steps = torch.arange(cells.shape[-1], device=cells.device)
                corners = torch.stack(torch.meshgrid(steps, steps, indexing="xy"))
                centres = (cells[:, :2].sigmoid() + corners) * (side / len(steps))
                half_sizes = cells[:, 2:4].exp() * cells.new_tensor(size)[:, None, None] / 2
                boxes.append(torch.cat([centres - half_sizes, centres + half_sizes], dim=1).flatten(2))
                chances = cells[:, 4:].sigmoid_().flatten(2)
                scores.append(chances[:, 1:].mul_(chances[:, :1].clone()))
        return torch.cat(boxes, dim=2), torch.cat(scores, dim=2)

    return find_boxes


class Detector:
    """A `Labeller` around a network that finds boxes."""

    def __init__(self, network: BoxNetwork, letterbox: Letterbox, run: ModelRun, device: Device) -> None:
        self.run = run
        self.input_side = max(letterbox.side, _LEAST_DECODED_SIDE)
        self._network = network
        self._letterbox = letterbox
        self._device = device
        self._scale = ClassScale(run)

    def prepare(self, photo: Image) -> Letterboxed:
        # Formats other than JPEG arrive at full size, too large to hold as floats.
        reduced = photo.reduce(max(1, min(photo.size) // self.input_side))
        return self._letterbox(reduced, torch_backend.dtype(self._device))

    def score(self, batch: Sequence[Letterboxed]) -> list[PhotoScores]:
        if self._device.where == "cpu":
            # At these sizes one photo fills the CPU's caches, and a batch only costs memory.
            return [self._score([photo])[0] for photo in batch]
        return self._score(batch)

    def _score(self, batch: Sequence[Letterboxed]) -> list[PhotoScores]:
        answers = torch_backend.infer(self._device, lambda: self._best_boxes(batch))
        return [self._describe(*answer) for answer in zip(batch, *answers, strict=True)]

    def _best_boxes(self, batch: Sequence[Letterboxed]) -> tuple[Tensor, ...]:
        """Each class's best score; then the leading classes, and the scores and edges of their best boxes."""
        boxes, scores = self._network(torch_backend.stack([photo.pixels for photo in batch], self._device))
        class_scores = scores.amax(dim=2)
        classes = class_scores.topk(min(_MOST_CLASSES_BOXED, scores.shape[1])).indices
        candidates = scores.gather(1, classes[..., None].expand(-1, -1, scores.shape[2]))
        candidates, columns = candidates.topk(min(_CANDIDATES_A_CLASS, scores.shape[2]))
        edges = boxes.gather(2, columns.flatten(1)[:, None].expand(-1, 4, -1)).transpose(1, 2)
        return class_scores.float().cpu(), classes.cpu(), candidates.float().cpu(), edges.float().cpu()

    def _describe(
        self, photo: Letterboxed, class_scores: Tensor, classes: Tensor, candidates: Tensor, edges: Tensor
    ) -> PhotoScores:
        scores = torch.from_numpy(self._scale.rescale(candidates.flatten().numpy()))
        shown = scores >= _BOXES_FROM
        scores, edges = scores[shown], edges[shown]
        classes = classes.repeat_interleave(candidates.shape[1])[shown]
        kept = batched_nms(edges, scores, classes, _SAME_OBJECT_OVERLAP)
        left, top, width, height = photo.photo_area
        fractions = (edges[kept] - torch.tensor([left, top] * 2)) / torch.tensor([width, height] * 2)
        found = zip(
            classes[kept].tolist(), scores[kept].tolist(), fractions.clamp(0, 1).tolist(), strict=True
        )
        boxes, counts = [], Counter[int]()
        for index, score, box in found:
            counts[index] += 1
            if counts[index] <= _MOST_BOXES_A_CLASS:
                boxes.append(Box(self._scale.classes[index], score, *box))
        return PhotoScores(self._scale.concept_scores(class_scores.numpy()), tuple(boxes))

"""The loop that one would write first: each photo decoded whole, then scored alone in float32."""

from collections.abc import Callable
from pathlib import Path

import torch
from PIL import Image, ImageOps
from torch import nn
from torchvision import transforms
from torchvision.models import resnet50

from annotator.labellers import siglip_run, weights
from annotator.labellers.catalogue import MODELS, SIGLIP
from annotator.labellers.darknet import Weights, Yolo3
from annotator.labellers.darknet_file import read_floats

Scorer = Callable[[Image.Image], torch.Tensor]
_WHERE = "cuda" if torch.cuda.is_available() else "cpu"


class _Unfused(Weights):
    def unit(self, inputs: int, outputs: int, size: int, stride: int = 1) -> nn.Module:
        convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
        norm = nn.BatchNorm2d(outputs)
        norm.bias.data, norm.weight.data, norm.running_mean, norm.running_var = self._take(4, outputs)
        convolution.weight.data = self._take(outputs, inputs, size, size)
        return nn.Sequential(convolution, norm, nn.LeakyReLU(0.1, inplace=True))


def _siglip(folder: Path) -> Scorer:
    from transformers import SiglipImageProcessor, SiglipVisionModel

    network = SiglipVisionModel.from_pretrained(folder).to(_WHERE).eval()
    processor = SiglipImageProcessor(resample=Image.Resampling.BILINEAR)
    texts = torch.from_numpy(siglip_run.standard_vectors()).to(_WHERE)
    return lambda photo: texts @ network(**processor(photo, return_tensors="pt").to(_WHERE)).pooler_output[0]


def _yolov3(file: Path) -> Scorer:
    network = Yolo3(_Unfused(torch.from_numpy(read_floats(MODELS["yolov3"], file))), 601).to(_WHERE).eval()

    def score(photo: Image.Image) -> torch.Tensor:
        square = ImageOps.pad(photo, (608, 608), Image.Resampling.BILINEAR, color=(128, 128, 128))
        return network(transforms.ToTensor()(square)[None].to(_WHERE))[1].amax(dim=1)

    return score


def _places365(file: Path) -> Scorer:
    network = resnet50(num_classes=365).to(_WHERE).eval()
    saved = torch.load(file, weights_only=True)["state_dict"]
    network.load_state_dict({key.removeprefix("module."): values for key, values in saved.items()})
    steps = [transforms.Resize((256, 256)), transforms.CenterCrop(224), transforms.ToTensor()]
    prepare = transforms.Compose([*steps, transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])])
    return lambda photo: network(prepare(photo)[None].to(_WHERE)).softmax(dim=1)


def load(names: list[str]) -> Callable[[Path], object]:
    """A function that scores one file with the installed weights of these models."""
    builders = {SIGLIP: _siglip, "yolov3": _yolov3, "places365": _places365}
    scorers = [builders[name](weights.location(MODELS[name])) for name in names]

    @torch.inference_mode()
    def score(file: Path) -> object:
        photo = ImageOps.exif_transpose(Image.open(file)).convert("RGB")
        return [scorer(photo).cpu() for scorer in scorers]

    return score

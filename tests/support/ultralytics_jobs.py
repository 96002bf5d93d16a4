"""Run in the worker process: importing Ultralytics patches Pillow and brings in OpenCV's Qt."""

import numpy as np
import torch
from PIL import Image

from annotator.labellers import classes, ultralytics_models
from annotator.labellers.catalogue import WrongWeightsError, own_model
from annotator.labellers.device import PLAIN_CPU

MODEL = own_model("mine")


def tame(missing_file):
    """Have the product import the package, with its settings, before a test does."""
    try:
        ultralytics_models.check(MODEL, missing_file)
    except WrongWeightsError:
        from ultralytics import utils

        return {"online": utils.ONLINE, "installs": utils.AUTOINSTALL, "safe": utils.SAFE_LOAD}


def write_checkpoint(file, architecture, dataset):
    """Seeded weights, saved as Ultralytics' trainer does, with one of its own class lists."""
    from ultralytics import YOLO
    from ultralytics.utils import ROOT, YAML

    torch.manual_seed(0)
    names = YAML.load(ROOT / "cfg" / "datasets" / f"{dataset}.yaml")["names"]
    blank = YOLO(f"{architecture}.yaml")
    network = type(blank.model)(f"{architecture}.yaml", nc=len(names), verbose=False)
    network.names = names
    for layer in network.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
    with torch.no_grad():  # one pass sets the batch norms, so that the signal reaches the last layer
        network.train()(torch.rand(4, 3, 128, 128))
    torch.save({"model": network.half(), "train_args": {"imgsz": 128, "task": blank.task}}, file)


def ours_and_theirs(file):
    """The best detection in one picture, as (class, confidence, edges), and the concepts of the classes."""
    from ultralytics import YOLO

    photo = Image.fromarray(np.random.default_rng(0).integers(0, 256, (96, 128, 3), np.uint8))
    run = classes.describe(MODEL, "", ultralytics_models.check(MODEL, file))
    run.settings["present_from"][:] = 1e-9, 0.5  # so that even an untrained model's best is boxed
    detector = ultralytics_models.load(MODEL, file, run, PLAIN_CPU)
    ours = detector.score([detector.prepare(photo)])[0].boxes[0]
    theirs = YOLO(file).predict(photo, conf=1e-6, imgsz=128, rect=False, max_det=1, verbose=False)[0].boxes
    names = run.settings["classes"]
    their_score = classes.ClassScale(run).rescale(theirs.conf.numpy())[0]
    return ours, (names[int(theirs.cls)], their_score, theirs.xyxyn[0].tolist()), names

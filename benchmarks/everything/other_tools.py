"""The same labels, and the same text, as other tools write them."""

import json
from pathlib import Path

import openpyxl

_CLASSES = ("fish", "windmill", "dog")
_WORKERS = 3


def write_labels(folder: Path) -> None:
    """One label for each photo, in each format that Pickset reads and does not write."""
    names = sorted(file.name for file in (folder / "photos").rglob("*.jpg"))
    for kind in "voc", "yolo", "labelme":
        (folder / kind).mkdir()
    (folder / "yolo" / "classes.txt").write_text("\n".join(_CLASSES))
    rows = [("WorkerId", "Input.image_url", "Answer.category.label")]
    for number, name in enumerate(names):
        stem, label = Path(name).stem, _CLASSES[number % len(_CLASSES)]
        voc = f"<annotation><filename>{name}</filename><object><name>{label}</name></object></annotation>"
        (folder / "voc" / f"{stem}.xml").write_text(voc)
        (folder / "yolo" / f"{stem}.txt").write_text(f"{_CLASSES.index(label)} 0.5 0.5 0.2 0.2")
        labelme = {"imagePath": name, "shapes": [{"label": label}]}
        (folder / "labelme" / f"{stem}.json").write_text(json.dumps(labelme))
        rows += [(f"worker {worker}", name, label) for worker in range(_WORKERS)]
    (folder / "turk.csv").write_text("\n".join(map(",".join, rows)))
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(folder / "turk.xlsx")


def write_documents(text: Path) -> None:
    """A web page and subtitles beside the text, with a paragraph or a cue for each of its sentences."""
    lines = text.read_text(encoding="utf-8").split("\n\n")
    text.with_suffix(".html").write_text("".join(f"<p>{line}</p>" for line in lines), encoding="utf-8")
    times = [f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}" for second in range(len(lines))]
    cues = (f"{at + 1}\n{times[at]},000 --> {times[at]},900\n{line}\n" for at, line in enumerate(lines))
    text.with_suffix(".srt").write_text("\n".join(cues), encoding="utf-8")

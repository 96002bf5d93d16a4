"""Commands as a user runs them, each in a new interpreter."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.everything.figures import Figure, Figures
from benchmarks.everything.names import (
    EXPORTED,
    FROM_OTHER_TOOLS,
    GOLD,
    GUEST,
    IMPORTED,
    NEW_PHOTOS,
    PHRASE,
    SOLO_PROJECT,
    TEAM_PROJECT,
    TEXT,
)

_UNTIL_PAINTED = """
import os
from PySide6.QtCore import QTimer
from annotator.cli import main
from annotator.gui.shell.start_screen import StartScreen
StartScreen.paintEvent = lambda self, event: QTimer.singleShot(0, lambda: os._exit(0))
main([])
"""


def start_window(kept: Path, scratch: Path) -> Figures:
    return {"Start, until the first screen is painted": _python("-c", _UNTIL_PAINTED)}


def measure(kept: Path, scratch: Path) -> Figures:
    solo, team = (shutil.copy(kept / name, scratch) for name in (SOLO_PROJECT, TEAM_PROJECT))
    summarize = ("summarize", solo, "--collection", "photos")
    packet, answers = scratch / "packet.pickset", scratch / "answers.pickset-work"
    commands: dict[str, tuple[object, ...]] = {
        "`--help`": ("--help",),
        "`new`, which reads every file": ("new", scratch / "new.pickset", kept / "photos"),
        "`status`, with a backup": ("status", solo),
        "`status`": ("status", solo),
        "`summarize`": summarize,
        "`summarize --query --private`": (*summarize, "--query", "fish,windmill", "--private", "person"),
        "`summarize`, a new phrase": (*summarize, "--query", PHRASE),
        "`summarize --sheet`, 20 photos": (*summarize, "-k", 20, "--sheet", scratch / "sheet.png"),
        "the same as a web page": (*summarize, "-k", 20, "--sheet", scratch / "sheet.html"),
        "`packet make`": ("packet", "make", solo, GUEST, packet),
        "`packet send`": ("packet", "send", packet, answers),
        "`packet merge`": ("packet", "merge", solo, answers),
        "`people`, with a backup": ("people", team),
        "`consensus`": ("consensus", team, "-o", scratch / "consensus.csv"),
        "`agreement`": ("agreement", team),
        "`concepts`": ("concepts", team),
        "`flags`": ("flags", team),
        "`import` gold, with a backup": ("import", solo, kept / GOLD),
        "`train`, with a backup": ("train", solo),
        "`evaluate`, with a backup": ("evaluate", solo),
        "`withdraw`": ("withdraw", solo, "--person", GUEST),
        "`add` 100 photos, with a backup": ("add", solo, kept / NEW_PHOTOS),
        "`label` them, with a backup": ("label", solo),
        "`text`": ("text", kept / TEXT),
        **{f"`text` {kind}": ("text", (kept / TEXT).with_suffix(kind)) for kind in (".html", ".srt")},
        "`text --method SpOpt --compress`": ("text", kept / TEXT, "--method", "SpOpt", "--compress"),
        **{f"`export` {name}": ("export", team, scratch / name, "--format", name) for name in EXPORTED},
    }
    figures = {name: _python("-m", "annotator", *arguments) for name, arguments in commands.items()}
    for name in *IMPORTED, *FROM_OTHER_TOOLS:
        shutil.copy(kept / SOLO_PROJECT, solo)
        figures[f"`import` {name}, with a backup"] = _python("-m", "annotator", "import", solo, kept / name)
    return figures


def _python(*arguments: object) -> Figure:
    command, started = [sys.executable, *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        output = process.stdout and process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed: {output}")
    return Figure(
        time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    )

"""Running spaCy in a worker process, since loading it would freeze the window for a third of a second."""

import atexit
import sys
import threading
from collections.abc import Sequence

from annotator.errors import UserError
from annotator.labellers.worker import Worker
from summarizer_core.text import tree
from summarizer_core.text.tree import Token

worker = Worker()
"""Kept until the program ends, so that spaCy loads once."""
atexit.register(worker.close)
_turn = threading.Lock()


def parse_in_worker(sentences: Sequence[str]) -> list[list[Token]]:
    with _turn:
        parsed: list[list[Token]] = worker.call(f"{__name__}:{_parse.__name__}", sentences)
    return parsed


def _parse(sentences: Sequence[str]) -> list[list[Token]]:
    # spaCy loads torch wherever it can, which this parser never uses and which takes two seconds.
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return tree.parse(sentences)
    except tree.MissingParserError as error:
        raise UserError(str(error)) from error

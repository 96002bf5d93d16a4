"""Jobs for the worker process, which imports them by name."""

import os
import sys
import time

from annotator.errors import UserError


def chatter():
    print("loading")
    os.write(1, b"from C\n")
    os.write(2, b"a warning\n")
    return sorted(sys.modules)


def count_for_ever():
    yield os.getpid()
    time.sleep(60)


def refuse():
    raise UserError("No weights. Install them.")

"""Short texts written for the tests."""

import textwrap

REPORT = [
    "The city council approved a new bridge over the river on Monday.",
    "The new bridge, which will open in 2031, will carry trams and bicycles.",
    "Dr. Example said the bridge will cost 40 million euros.",
    "Residents near the river fear the noise of the building work.",
    "However, the council is very confident about the new bridge.",
    "The old ferry will not run after the bridge opens.",
    "Ferry workers asked the council for new jobs.",
    "The school budget was also on the agenda.",
    "Teachers want a larger school budget for the library.",
    "The library at the school has not bought a book in years.",
]


def write_report(path):
    path.write_text("Council news\n\n" + textwrap.fill(" ".join(REPORT), 72) + "\n", encoding="utf-8")
    return path

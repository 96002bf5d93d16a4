"""Tables as LaTeX, for pasting into a paper. They need the booktabs and graphicx packages."""

import re
from collections.abc import Sequence
from html.parser import HTMLParser

_GREEK = {"α": "alpha", "η": "eta", "κ": "kappa", "λ": "lambda", "ν": "nu", "ψ": "psi"}
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"${sign}$" for sign in "<>|"}
    # After the end of a row, these two would be read as its options.
    | {sign: f"{{{sign}}}" for sign in "[*"}
    | {letter: f"$\\{name}$" for letter, name in _GREEK.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"–": "--", "−": "$-$", "ℓ": r"$\ell$", "“": "``", "”": "''", '"': "''"}
)
_FIGURE = re.compile(r"[-+−]?[\d.,]*%?|–")
_ROWS_A_PAGE = 40


def latex_table(rows: Sequence[Sequence[str]], caption: str) -> str:
    """Format the rows, header first, as a LaTeX table. Empty columns are left out.

    LaTeX cannot break a table across pages, so a long one becomes several.
    """
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    alignment = "".join("r" if all(map(_FIGURE.fullmatch, column[1:])) else "l" for column in columns)
    header, *body = (" & ".join(map(_escaped, row)) + r" \\" for row in zip(*columns, strict=True))
    return "\n".join(
        _table(alignment, header, body[start : start + _ROWS_A_PAGE], caption + " Continued." * bool(start))
        for start in range(0, max(1, len(body)), _ROWS_A_PAGE)
    )


def _table(alignment: str, header: str, body: Sequence[str], caption: str) -> str:
    lines = [
        r"\begin{table}  % needs \usepackage{booktabs,graphicx}",
        r"  \centering\small",
        rf"  \caption{{{_escaped(caption)}}}",
        r"  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"  \begin{{tabular}}{{{alignment}}}",
        *(f"    {line}" for line in (r"\toprule", header, r"\midrule", *body, r"\bottomrule")),
        r"  \end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def latex_from_html(table: str, caption: str) -> str:
    """The LaTeX of an HTML table, so that a page lists its rows once for both."""
    cells = _TableCells()
    cells.feed(str(table))  # Jinja's own kind of string would escape whatever is joined to it
    return latex_table([[cell.strip() for cell in row] for row in cells.rows], caption)


def _escaped(text: str) -> str:
    return " ".join("".join(sign if sign.isprintable() else " " for sign in text).split()).translate(_ESCAPES)


class _TableCells(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "tr":
            self.rows.append([])
        elif tag in {"th", "td"}:
            self.rows[-1].append("")

    def handle_data(self, data: str) -> None:
        if self.rows and self.rows[-1]:
            self.rows[-1][-1] += data

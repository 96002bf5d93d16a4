"""Rendering the HTML and Markdown templates, with users' text escaped."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from annotator.exchange.latex import latex_from_html
from annotator.study.wording import counted

# An underscore inside a word means nothing to Markdown.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~#$]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?!\d)")


def write_page(file: Path, template: str, header: str = "", /, **values: object) -> None:
    """Render a template into the file, after the unescaped text `header`."""
    is_html = template.endswith(".html")
    environment = Environment(
        loader=PackageLoader("annotator.exchange"),
        autoescape=is_html,
        finalize=None if is_html else _markdown_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "latex": latex_from_html,
        "counted": counted,
        "number": "{:,}".format,
        "figure": lambda value, digits=2: "–" if value is None else f"{value:.{digits}f}",
        "percent": lambda value: "–" if value is None else f"{value:.0%}",
    }
    file.write_text(
        header + environment.get_template(template).render(values), encoding="utf-8", newline="\n"
    )


def _markdown_text(value: object) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).split()))

"""The parts of a report: one HTML file that opens offline and prints. Every text is escaped here."""

from collections.abc import Iterable
from html import escape

import pandas as pd
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from cbdtw_core.export.tables import Table

# Figures keep the width that they had on the screen, so the page is no wider there than on A4.
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1D2233; max-width: 44rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1rem 0 } p { color: #5A6378 }
th, td { padding: .3rem 1rem .3rem 0; text-align: left; border-bottom: 1px solid #E1E4EC }
pre { background: #F3F4F9; padding: 1rem; overflow-x: auto }
section { break-inside: avoid } h2 { break-after: avoid } td:last-child { overflow-wrap: anywhere }
@media print { body { width: 44rem; font-size: 13px; margin: 0 auto } pre { white-space: pre-wrap } }
"""


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def table(rows: Table) -> str:
    return pd.DataFrame(rows).to_html(index=False, border=0, na_rep="", justify="left")


def figure(title: str, drawing: Figure, caption: str) -> str:
    """A figure under its heading, with the sentence that says how to read it."""
    html = drawing.to_html(
        full_html=False,
        include_plotlyjs=False,
        config={"displayModeBar": False},
        validate=False,
        auto_play=False,
    )
    return f"<section>{heading(title)}{html}{paragraph(caption)}</section>"


def page(title: str, parts: Iterable[str], notes: Iterable[str], code: str = "") -> str:
    """The whole file, from parts that these functions made. It ends with the notes and any code."""
    method = "".join(map(paragraph, dict.fromkeys(notes))) + (code and f"<pre>{escape(code)}</pre>")
    body = "".join(parts)
    script = f"<script>{get_plotlyjs()}</script>" if "<section>" in body else ""
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>{script}"
        f"<h1>{escape(title)}</h1>{body}{method and heading('How it was made')}{method}</html>"
    )

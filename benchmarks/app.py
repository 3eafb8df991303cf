"""The app in Chromium, beside a bare Streamlit page with one slider and one plotly chart."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from playwright.sync_api import Browser

from benchmarks.common import FILES, Rows, duration, path
from tests.browser.driver import App, chromium, serve

OURS = (sys.executable, "-m", "cbdtw_core")
BARE = """
import numpy as np, plotly.graph_objects as go, streamlit as st
values = np.random.default_rng(st.slider("Segments", 1, 60, 20)).normal(size=200)
st.plotly_chart(go.Figure(go.Scatter(y=values)))
"""
CHARTS = "[data-testid=stPlotlyChart]"
# From the key to the last change inside any chart.
WATCH = """charts => {
    document.addEventListener("keydown", () => window.pressed = performance.now(), true);
    new MutationObserver(changes => {
        if (changes.some(change => change.target.closest?.(charts))) window.drawn = performance.now();
    }).observe(document.body, {subtree: true, childList: true, attributes: true});
}"""


def start(browser: Browser, command: Sequence[str], **options: Any) -> float:
    """Seconds from the command to the first chart."""
    page, started = browser.new_page(), perf_counter()
    with serve(command, **options) as address:
        page.goto(address)
        page.locator(".main-svg").first.wait_for(timeout=120_000)
        seconds = perf_counter() - started
    page.close()
    return seconds


def redraw(app: App) -> float:
    """The median of eleven presses of an arrow key on the slider, each to a count that was not yet shown."""
    app.page.evaluate(WATCH, CHARTS)
    times = []
    for _ in range(12):
        app.nudge("Segments")
        times.append(app.page.evaluate("window.drawn - window.pressed") / 1000)
    assert min(times) > 0, "a key redrew nothing"
    app.slide("Segments", -12)
    return median(times[1:])


def rows() -> Rows:
    def row(work: str, ours: float, bare: float) -> dict[str, Any]:
        return {
            "Work": work,
            "Ours": duration(ours),
            "Bare page": duration(bare),
            "Ratio": f"{ours / bare:.2f}×",
        }

    with chromium() as browser, TemporaryDirectory() as folder:
        Path(folder, "bare.py").write_text(BARE)
        bare = (
            sys.executable,
            "-m",
            "streamlit",
            "run",
            "bare.py",
            "--server.address",
            "127.0.0.1",
            "--browser.gatherUsageStats",
            "false",
        )
        fresh = {"cwd": folder, "env": os.environ | {"NUMBA_CACHE_DIR": folder}}
        first = start(browser, OURS, **fresh)
        ours, theirs = (
            median(start(browser, command, **fresh) for _ in range(5)) for command in (OURS, bare)
        )
        yield row("First start to the first chart", first, theirs)
        yield row("Later starts to the first chart", ours, theirs)
        with serve(bare, cwd=folder) as address:
            theirs = redraw(App(browser, address, ready=CHARTS))
        with serve(OURS) as address:
            app = App(browser, f"{address}/segments")
            for collection in ("synthetic signatures", "SVC2004", "AUSLAN"):
                if collection in FILES:
                    app.go("Data")
                    app.upload("Upload a collection", path(FILES[collection]))
                for title in ("Segments", "Alignment"):
                    app.go(title)
                    yield row(f"Arrow key to charts: {title}, {collection}", redraw(app), theirs)

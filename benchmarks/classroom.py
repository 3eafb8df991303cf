"""Thirty browser visitors on one server, each with uploads of their own, all moving the slider at once."""

import re
from statistics import median
from time import time

import numpy as np

import cbdtw_core as cb
from benchmarks.common import Rows, duration
from tests.browser.driver import App, chromium, serve, upload
from tests.naive import walk

VISITORS = 30
# At an agreed moment, one step of the slider; then the time until the distance on screen changes.
RACE = """moment => setTimeout(() => {
    const shown = () => document.querySelector("[data-testid=stMetricValue]").textContent, before = shown();
    new MutationObserver(() => shown() != before && (window.waited ??= Date.now() - moment))
        .observe(document.body, {subtree: true, childList: true, characterData: true});
    const slider = document.querySelector("input[aria-label=Segments]");
    for (const type of ["keydown", "keyup"])
        slider.dispatchEvent(new KeyboardEvent(type, {key: "ArrowRight", bubbles: true}));
}, moment - Date.now())"""


def rows() -> Rows:
    pairs = [[walk(2 * visitor + side, 300, 3) for side in (0, 1)] for visitor in range(VISITORS)]
    with chromium() as browser, serve() as address:
        apps = []
        for visitor, pair in enumerate(pairs):
            apps.append(app := App(browser, f"{address}/data"))
            for side, values in zip("AB", pair, strict=True):
                app.upload(f"Upload {side}", upload(f"visitor{visitor}{side}.csv", values))
            app.go("Alignment")
        moment = 1000 * (time() + 5)
        for app in apps:
            app.page.evaluate(RACE, moment)
        waits = [
            app.page.wait_for_function("window.waited", timeout=120_000).json_value() / 1000 for app in apps
        ]
        expected = [cb.distance(*pair, cb.Settings(segments=21)) for pair in pairs]
        right = np.isclose([app.metric("CbDTW") for app in apps], expected, rtol=1e-3).sum()
        seen = [set(re.findall(r"visitor(\d+)", app.page.content())) for app in apps]
    yield {
        "Visitors": VISITORS,
        "Right answers": right,
        "Saw only their own files": sum(names == {str(visitor)} for visitor, names in enumerate(seen)),
        "Median wait": duration(median(waits)),
        "Longest wait": duration(max(waits)),
    }

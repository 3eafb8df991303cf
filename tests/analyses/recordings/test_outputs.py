import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cbdtw_core as cb
from cbdtw_core.cli import main
from cbdtw_core.export import recordings as export
from cbdtw_core.figures.recordings.lanes import Lanes, written
from tests.figures import checked


@pytest.fixture(scope="module")
def plant():
    return cb.load_sample("plant")[0]


def test_figures_mark_the_changes_and_the_matches_on_clock_time(plant):
    found, matches = cb.changes(plant), cb.find(plant[2722:2792], plant)
    (marks,) = checked(cb.plot(found)).select_traces({"meta": "changes"})
    assert np.abs(marks.x - found.times[1:-1]).max() <= np.timedelta64(1, "m")
    (ranks,) = checked(cb.plot(matches)).select_traces({"meta": "ranks"})
    assert [match.start_time < x < match.stop_time for match, x in zip(matches, ranks.x, strict=True)] == [
        True
    ] * 5
    assert checked(cb.plot(matches[0])).layout.xaxis.range[0].startswith("2026-03-03T20:12")
    assert len(checked(cb.plot(cb.changes(np.ones(50)))).data) == 1


def test_a_long_recording_is_thinned_but_where_it_is_in_view():
    values = np.random.default_rng(0).normal(size=300_000)
    values[123_456] = 50
    lanes = Lanes(cb.Series(values), ["channel 1"])
    (whole,), (near,) = lanes.traces(), lanes.traces(lanes.window([200_999.5, 200_000]))
    assert (len(whole["x"]) < 1500, whole["customdata"].max()) == (True, 50)
    assert len(near["x"]) < 6000
    assert np.isin(np.arange(199_000, 202_000), near["x"]).all()
    assert written([1.5, np.nan]) == [1.5, None]


def test_reports_keep_names_as_text(plant):
    series = replace(plant[2000:4500], name="<i>pump</i>", channels=("<u>flow", *plant.channels[1:]))
    for report in (
        export.changes_report(cb.changes(series)),
        export.matches_report(cb.find(series[722:792], series)),
    ):
        body = report[report.index("<h1>") :]
        assert "&lt;i&gt;pump" in body
        assert [tag for tag in ("<i>pump", "<u>flow", "\\u003cu\\u003eflow") if tag in body] == []


def test_the_commands_give_what_the_library_does(plant, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        assert main(line.split()) == 0
        return capsys.readouterr().out

    found = cb.changes(plant, channels=["flow"], sensitivity=0.5)
    facts = json.loads(run("changes plant --channels flow --sensitivity 0.5 --json -o changes.csv"))
    assert facts["bounds"] == found.bounds.tolist()
    assert np.datetime64(facts["changes"][0]["time"]) == found.changes[0].time
    rows = csv.DictReader(Path("changes.csv").read_text("utf-8").splitlines())
    assert [row["What changed"] for row in rows] == [change.text for change in found.changes]
    plant[2722:2792].to_frame().to_csv("flush.csv")
    assert "plant[2722:2792]  2026-03-03 21:22 to 2026-03-03 22:31" in run("find flush.csv plant")
    facts = json.loads(run("find plant plant --start 2722 --stop 2792 -k 3 --json"))
    assert [each["start"] for each in facts["matches"]] == [
        each.start for each in cb.find(plant[2722:2792], plant, 3)
    ]
    plant[:1000].to_frame().to_csv("calm.csv")
    assert run("changes calm.csv -o none.csv").startswith("No sudden change")
    assert Path("none.csv").read_text("utf-8").startswith("Sample,Time,Strength")

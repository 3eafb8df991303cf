import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from distributed import LocalCluster
from numpy.testing import assert_allclose, assert_array_equal

import cbdtw_core as cb
from cbdtw_core.cli import main

SIGNATURES = cb.load_sample("signatures")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, series in zip("ab", SIGNATURES, strict=False):
        (tmp_path / f"{name}.txt").write_text(cb.write_svc2004(series))

    def run(line):
        try:
            status = main(line.split())
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


def test_align_takes_the_settings(run):
    settings = cb.Settings.paper(segments=7, window="band", radius=1, channels=("x", "y"), derived=("speed",))
    expected = cb.align(*SIGNATURES[:2], settings)
    line = "align a.txt b.txt --paper --segments 7 --window band --radius 1 --channels x,y --derived speed"
    printed = json.loads(run(f"{line} --json")[1])
    assert (printed["distance"], printed["path"]) == (expected.distance, expected.path.tolist())
    assert cb.Settings(**printed["settings"]) == settings
    assert f"{expected.distance:.6g}" in run(line)[1]


def test_distance_prints_one_number(run):
    assert float(run("distance a.txt b.txt --measure dtw")[1]) == cb.distance(*SIGNATURES[:2], measure="dtw")


def test_a_sample_gets_the_settings_that_the_app_gives_it(run):
    def chosen(flags):
        printed = json.loads(run(f"evaluate process --json {flags}")[1])
        return printed["settings"]["cost"], printed["settings"]["segments"], printed["notes"]

    assert chosen("") == ("q", 4, [])
    assert chosen("--segments 3") == ("q", 3, [])
    assert chosen("--measure spca") == ("t2", 20, [])


def test_a_thinned_sweep_offers_the_score_that_comes_back(run):
    best = json.loads(run("sweep basic-motions --counts 3 --most 20 --json")[1])
    scored = cb.evaluate(cb.load_sample("basic-motions"), cb.Settings(**best["settings"]))
    assert best["results"][0]["mAP"] == scored.mean_average_precision


def test_align_takes_the_reading_options(run, tmp_path):
    (tmp_path / "c.csv").write_text("p,q\n1,5\n4,3\n2,9\n")
    (tmp_path / "d.csv").write_text("p\n1\n4\n3\n")
    assert (
        json.loads(run("align c.csv d.csv --paper --measure dtw --role q=ignore --json")[1])["distance"] == 1
    )


def test_search_finds_the_query_and_its_writer(run):
    found = json.loads(run("search b.txt signatures -k 3 --json")[1])["neighbours"]
    assert (found[0]["name"], [each["label"] for each in found]) == ("U1S2", ["U1"] * 3)


def test_evaluate_prints_the_score_and_the_notes(run):
    status, out, notes = run("evaluate signatures --measure spca")
    assert status == 0
    assert f"{cb.evaluate(SIGNATURES, cb.Settings(measure='spca')).mean_average_precision:.3f}" in out
    assert "60 series have no label" in notes


def test_pairwise_writes_names_and_distances(run, tmp_path):
    run("pairwise signatures -o out.csv")
    header, *rows = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert header[1:] == [row[0] for row in rows] == [series.name for series in SIGNATURES]
    assert_allclose(np.array(rows)[:, 1:].astype(float), cb.pairwise(SIGNATURES))


def test_a_dask_cluster_gives_the_same_matrix(run, tmp_path):
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        assert (
            run(f"pairwise signatures --measure dtw -o out.npy --scheduler {cluster.scheduler_address}")[0]
            == 0
        )
        assert cluster.scheduler.n_tasks > 1
    assert_array_equal(np.load(tmp_path / "out.npy"), cb.pairwise(SIGNATURES, cb.Settings(measure="dtw")))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("align a.txt missing.txt", "missing.txt"),
        ("align a.txt b.txt --components 9", "too many"),
        ("align a.txt b.txt --measure dwt", "invalid choice"),
        ("align a.txt b.txt --role x", "COLUMN=ROLE"),
        ("align a.txt b.txt --role z=ignore", "no column called z"),
        ("evaluate process --role z=ignore", "no column called z"),
        ("pairwise signatures -o nowhere/out.csv", "folder that exists"),
        ("evaluate a.txt", "label"),
        ("evalute signatures", "invalid choice"),
    ],
)
def test_errors_take_one_line_and_fail(run, line, message):
    status, out, error = run(line)
    assert (status > 0, out, error.count("\n")) == (True, "", 1)
    assert message in error


def test_pairwise_never_overwrites_its_input(run, tmp_path):
    (tmp_path / "data.csv").write_text(text := "x,y\n1,5\n4,3\n2,9\n")
    assert run("pairwise data.csv -o data.csv")[0] == run("pairwise . -o data.csv")[0] == 1
    assert (tmp_path / "data.csv").read_text() == text


def test_importing_the_library_loads_nothing_heavy():
    heavy = "{'streamlit', 'plotly', 'sklearn', 'statsmodels', 'pandas'}"
    code = f"import sys, cbdtw_core as cb; cb.Index([[0, 1, 2]] * 2); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

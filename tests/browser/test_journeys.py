"""The main jobs, from upload to result."""

import csv
import zipfile
from urllib.parse import urlsplit

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import cbdtw_core as cb
from tests import naive
from tests.browser.driver import App, serve, upload

SIGNATURES = cb.load_sample("signatures")
NAMED = {series.name: series for series in SIGNATURES}


def table(values, header="u,v,w"):
    return "\n".join([header, *(",".join(map(str, row)) for row in values)])


def test_upload_two_signatures_and_view_their_alignment(visit):
    a, b = NAMED["U3S1"], NAMED["U3S21"]
    app = visit("data")
    app.upload("Upload A", upload("mine.TXT", cb.write_svc2004(a)))
    app.upload("Upload B", upload("theirs.TXT", cb.write_svc2004(b)))
    app.go("Alignment")
    expected, (path,) = cb.align(a, b), app.traces("matrix_chart", "path")
    assert (np.column_stack([path["y"], path["x"]]) - 1).tolist() == expected.path.tolist()
    for measure in ("cbdtw", "segpca", "spca", "dtw"):
        distance = cb.distance(a, b, cb.Settings(measure=measure))
        assert app.metric(cb.MEASURES[measure].title) == pytest.approx(distance, rel=1e-3)
    assert urlsplit(app.page.url).query == ""
    app.press("Genuine or forged?")
    assert "Choose who in Synthetic signatures" in app.text


def test_the_slider_redraws_and_follows_the_visitor(visit):
    app = visit("segments?a=U2S1&b=U2S2")
    app.slide("Segments", -2)
    expected = cb.Index(SIGNATURES, cb.Settings(segments=18)).align(NAMED["U2S1"], NAMED["U2S2"])
    assert_allclose(app.traces("segments_chart", "shade 1")[0]["x"], expected.edges[1])
    assert app.traces("cost_chart", "current")[0]["x"] == [18]
    app.go("Alignment")
    assert_allclose(app.traces("matrix_chart")[0]["z"], expected.cumulative)
    app.slide("Segments", 1)
    app.press("Local")
    local = cb.Index(SIGNATURES, cb.Settings(segments=19)).align(NAMED["U2S1"], NAMED["U2S2"]).local
    assert_allclose(app.traces("matrix_chart")[0]["z"], local)
    assert_allclose(visit(app.page.url.rsplit("/", 1)[1]).traces("matrix_chart")[0]["z"], local)


def test_upload_an_archive_and_compare_measures(visit, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "motions.zip", "w") as archive:
        for series in cb.load_sample("basic-motions")[::2]:
            archive.writestr(
                f"{series.label}/{series.name}.csv", table(series.values, ",".join(series.channels))
            )
    app = visit("retrieval")
    app.upload("Upload a collection", path)
    app.press("Paper's settings")
    app.press("DTW")
    curves, data = app.traces("curves_chart"), cb.read_dataset(path)
    assert [curve["name"] for curve in curves] == ["CbDTW", "CbDTW+ (ours)", "SegPCA", "SPCA", "DTW"]
    for curve, measure in zip(curves, cb.MEASURES, strict=False):
        assert_allclose(curve["y"], cb.evaluate(data, cb.Settings.paper(measure=measure)).precision)
    row = next(csv.DictReader(app.download("CSV").read_text("utf-8-sig").splitlines()))
    assert float(row["mAP"]) == cb.evaluate(data, cb.Settings.paper()).mean_average_precision


def test_a_bad_upload_is_explained_and_loses_nothing(visit):
    app = visit("data")
    app.upload("Upload A", upload("good.csv", table(naive.walk(0, 50, 3))))
    app.upload("Upload B", upload("bad.csv", "u,v,w\n1,2,3\n4,inf,6\n7,8,1\n"))
    (message,) = app.errors
    assert "infinite" in message
    assert app.traces("channels_chart")[0]["name"] == "A · good"
    app.upload("Upload a collection", [upload(f"{k}.csv", table(naive.walk(k, 50, 3))) for k in range(3)])
    app.go("Retrieval")
    assert "has a label" in app.text and not app.errors
    assert app.page.get_by_role("tab").all_inner_texts() == ["Neighbours", "What mattered", "Map"]


def test_the_controls_show_the_same_on_every_page(visit):
    app = visit("data?a=U2S3&b=U4S2&segments=12")
    for page in ("Segments", "Alignment", "Segments"):
        app.go(page)
        for label, name in (("Series A", "U2S3"), ("Series B", "U4S2")):
            expect(app.page.get_by_role("combobox", name=label)).to_have_value(name)
        expect(app.slider("Segments")).to_have_value("12")


def test_a_lone_series_is_its_own_partner_until_b_arrives(visit):
    app = visit("data")
    app.upload("Upload A", upload("first.csv", table(naive.walk(0, 50, 3))))
    app.upload("Upload A", upload("second.csv", table(naive.walk(1, 50, 2), "p,q")))
    assert "A and B are the same series" in app.text and not app.errors
    app.upload("Upload B", upload("third.csv", table(naive.walk(2, 50, 3))))
    assert "channels differ" in app.errors[0]


def test_a_table_can_be_transposed_and_its_roles_changed(visit):
    app = visit("data")
    app.upload("Upload A", upload("wide.csv", naive.walk(0, 300, 3).T))
    assert "transposed" in app.errors[0]
    app.press("Transpose")
    lanes = "plot => plot.layout.yaxis.ticktext.length"
    assert (app.errors, app.plot("channels_chart").evaluate(lanes)) == ([], 3)
    grid = app.page.get_by_test_id("stDataFrame")
    grid.dblclick(position={"x": grid.bounding_box()["width"] - 60, "y": 52}, delay=60)
    app.page.get_by_role("option", name="ignore").click()
    app.settle()
    assert app.plot("channels_chart").evaluate(lanes) == 2


def test_names_stay_text(visit):
    hostile = "**b** [x](www.x.org) :smile: <i>"
    app = visit("data")
    app.upload("Upload A", upload(f"{hostile}.csv", f"u,{hostile}\n1,\n2,\n4,\n"))
    assert app.errors[0].replace("\u2060", "").count(hostile) == 2
    expect(app.page.get_by_test_id("stAlertContentError").locator("a, strong, img, i")).to_have_count(0)


def test_one_visitor_never_sees_anothers_upload(visit):
    first = visit("data")
    first.upload("Upload A", upload("secret.csv", table(naive.walk(0, 50, 3))))
    assert "secret" in first.text
    assert "secret" not in visit("data").page.content()


def test_a_link_to_a_page_works_on_a_fresh_server_and_stays_on_it(browser):
    with serve() as address:
        app = App(browser, f"{address}/alignment?sample=process")
        assert np.shape(app.traces("matrix_chart")[0]["z"]) == (4, 4)
        expect(app.page.get_by_test_id("stSidebarNav")).to_have_count(0)
        app.page.get_by_role("link", name="Home").click()
        expect(app.page.get_by_text("These two synthetic signatures")).to_be_visible()
        fetched = app.page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
        assert {urlsplit(url).hostname for url in fetched} == {"127.0.0.1"}

import numpy as np
import pytest
from pytest import approx

from cbdtw_core import InputError, Series
from cbdtw_core.lessons.pca import arithmetic as pca
from cbdtw_core.lessons.pca import figures, questions
from tests.figures import checked

MINE = Series(
    np.random.default_rng(0).normal(size=(900, 3)).cumsum(axis=0) * [1, 50, 1e4], ("p", "<b>q", "r")
)


@pytest.mark.parametrize("cloud", [pca.ellipse(), pca.ellipse(123), pca.own(MINE, ["r", "p"], 2)])
def test_variance_and_residual_trade_off_and_peak_on_the_first_axis(cloud):
    sweep = pca.sweep(cloud)
    assert [each.variance + each.residual for each in sweep] == approx([cloud.points.var(axis=0).sum()] * 37)
    best = max(sweep, key=lambda each: each.variance)
    assert best.angle == cloud.angle
    assert [best.residual, best.variance] == approx(np.linalg.eigvalsh(np.cov(cloud.points.T, bias=True)))


def test_flattening_loses_only_the_third_variance():
    cloud = pca.pancake()
    assert cloud.variances == approx([4, 1, 0.2])
    assert cloud.flattened(0) == approx(cloud.points)
    assert pca.Cloud.of(cloud.flattened()).variances == approx([4, 1, 0])


def test_q_and_t2_average_what_theory_says():
    cloud = pca.pancake()
    probes = [pca.probe(cloud, scores) for scores in cloud.points @ cloud.axes.T]
    assert np.mean([each.t2 for each in probes]) == approx(2)
    assert np.mean([each.q for each in probes]) == approx(cloud.variances[2])


@pytest.mark.parametrize("spin", [0, 45, 90])
def test_similarity_follows_the_tilt_and_ignores_the_spin(spin):
    for tilt in pca.TILTS:
        planes = pca.planes(tilt, spin)
        assert planes.angles == approx([0, tilt], abs=1e-4)
        assert planes.similarity == approx((1 + np.cos(np.radians(tilt)) ** 2) / 2)


def test_units_swing_the_first_axis_until_channels_are_scaled():
    assert pca.people("m", False).angle == approx(90, abs=1)
    assert pca.people("mm", False).angle < 5
    for unit in pca.UNITS:
        scaled = pca.people(unit, True)
        assert (scaled.angle, scaled.shares[0]) == approx((45, (1 + 0.6) / 2))


def test_puzzles_differ_and_have_round_answers():
    clouds = [questions.cloud(number) for number in range(1, 30)]
    assert {cloud.angle for cloud in clouds} == {30, 45, 60, 120, 135, 150}
    for seed, cloud in enumerate(clouds, 1):
        (second, first), axes = np.linalg.eigh(np.cov(cloud.points.T, bias=True))
        angle, share, similarity, t2 = questions.sheet(seed).questions
        assert angle.is_right(f"{np.degrees(np.arctan2(axes[1, 1], axes[0, 1])) % 180:.0f}°")
        assert not angle.is_right(f"{180 - cloud.angle}")
        assert share.is_right(f"{first / (first + second):.0%}")
        turn = int(similarity.text.partition("°")[0].split()[-1])
        assert similarity.is_right({30: "3/4", 45: "1/2", 60: "1/4", 90: "0"}[turn])
        assert t2.is_right(f"{int(t2.text.split()[3]) ** 2 / first + 1 / second:.2f}")


def test_the_picture_is_thinned_and_the_numbers_are_not():
    cloud = pca.own(MINE, MINE.channels, 3)
    variances = np.linalg.eigvalsh(np.corrcoef(MINE.values.T))[::-1]
    assert cloud.variances == approx(variances)
    film = figures.flatten_film(cloud)
    assert len(film.frames[0].traces[0]["x"]) == 150 and "all 900" in figures.thinning(cloud)
    assert f"{100 * variances[:2].sum() / 3:.4g}%" in film.frames[-1].headline


@pytest.mark.parametrize(
    ("series", "channels", "message"),
    [
        (Series([1, 2, 3]), ["channel 1"], "needs 2 channels.*has 1.*Data page"),
        (MINE, ["p"], "Choose 1 more"),
        (Series([[1, 5], [2, 5], [4, 5]], ("p", "q")), ["p", "q"], "q is constant.*Choose another"),
    ],
)
def test_unsuitable_series_get_cause_and_remedy(series, channels, message):
    with pytest.raises(InputError, match=message):
        pca.own(series, channels, 2)


def test_the_figures_are_valid_and_say_what_they_show():
    five, solid = pca.Cloud.of(pca.FIVE_POINTS), pca.pancake()
    turning = figures.axis_film(five, pca.sweep(five))
    assert [frame.value for frame in turning.frames if "first axis" in frame.headline] == [45]
    assert "96.15%" in figures.flatten_film(solid).frames[-1].headline
    tilting = figures.tilt_film([pca.planes(tilt, 45) for tilt in pca.TILTS])
    assert tilting.frames[tilting.place(61)].headline == "s = (cos² 0° + cos² 60°) / 2 = <b>0.625</b>"
    assert checked(tilting.figure(12)).layout.meta == 12
    assert checked(figures.probe_figure(solid, pca.probe(solid, [0, 0, 0]))).data[-1].x == (0,)
    assert [len(checked(figures.cloud_figure(five, axes)).data) for axes in (False, True)] == [1, 2]


def test_channel_names_are_shown_literally():
    flat, solid = pca.own(MINE, ["p", "<b>q"], 2), pca.own(MINE, MINE.channels, 3)
    assert checked(figures.axis_film(flat, pca.sweep(flat)).figure()).layout.yaxis.title.text == "&lt;b&gt;q"
    assert "&lt;b&gt;q" in checked(figures.flatten_film(solid).figure()).data[2].text

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cbdtw_core.compute.pca import analyse, principal_angles
from tests import naive


@pytest.mark.parametrize("samples", [3, 4, 9, 100])
@pytest.mark.parametrize("channels", [1, 2, 3, 5, 22, 80])
def test_matches_the_singular_value_decomposition(samples, channels):
    values = naive.walk(samples + channels, samples, channels)
    variances, axes = naive.pca(values)
    models, kept = analyse(values, channels), len(variances)
    assert_allclose(models.variances[0, :kept], variances, rtol=1e-5)
    assert_allclose(np.abs(np.sum(models.axes[0, :kept] * axes, axis=1)), 1, atol=1e-8)
    assert_allclose(models.totals[0], values.var(axis=0).sum(), rtol=1e-8)
    assert_allclose(models.means[0], values.mean(axis=0))
    assert not models.axes[0, kept:].any()


@pytest.mark.parametrize("unit", [1e-90, 1e90])
def test_units_do_not_turn_the_axes(unit):
    values = naive.walk(0, 30, 4)
    assert_allclose(analyse(values * unit, 2).axes, analyse(values, 2).axes)


def test_equal_variances_give_orthonormal_axes():
    axes = analyse(np.vstack([np.eye(6), -np.eye(6)]) @ np.linalg.qr(naive.walk(0, 6, 6))[0], 6).axes[0]
    assert_allclose(axes @ axes.T, np.eye(6), atol=1e-12)


def test_a_constant_stretch_has_no_axes():
    assert not analyse(np.full((7, 3), 0.1), 2).axes.any()


def test_principal_angles_of_a_tilted_plane():
    tilted = np.array([[1, 0, 0], [0, np.cos(0.5), np.sin(0.5)]])
    assert_allclose(principal_angles(np.eye(3)[:2], tilted), [0, np.degrees(0.5)], atol=1e-6)

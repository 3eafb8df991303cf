"""Shrinkage LDA: the directions, among the features of segments and of wholes, that tell classes apart."""

import numpy as np

from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.pipeline.describe.plus import tuning
from cbdtw_core.pipeline.describe.plus.features import Features
from cbdtw_core.pipeline.describe.plus.weights import Maps


def by_class(features: Features, members: Ints, codes: Ints) -> Maps:
    """The maps that the series at `members` teach, whose classes are `codes`, counted from 0."""
    segments = _segment_map(features.outlines(tuning.FINE)[members], codes)
    return Maps(segments, tuning.LEARNED_WHOLE_WEIGHT * _whole_map(features.wholes[members], codes))


def _segment_map(outlines: Floats, codes: Ints) -> Floats:
    """LDA in which a class is the segments that classmates have at one position."""
    centres, sizes = _centres(outlines.reshape(len(codes), -1), codes)
    values = outlines.reshape(-1, outlines.shape[2])
    values, gaps = values - values.mean(axis=0), values - centres[codes].reshape(values.shape)
    within = gaps.T @ gaps / (outlines.shape[1] * (len(codes) - len(sizes)))
    total = values.T @ values / len(values)
    shrunk = (1 - tuning.SHRINKAGE) * within + np.diag(_diagonal(within.diagonal(), total.diagonal()))
    whiten = np.linalg.inv(np.linalg.cholesky(shrunk))
    ratios, directions = np.linalg.eigh(whiten @ (total - within) @ whiten.T)
    return _faded(whiten.T @ directions[:, -tuning.DIRECTIONS :], ratios[-tuning.DIRECTIONS :], values)


def _whole_map(values: Floats, codes: Ints) -> Floats:
    """Ordinary LDA, solved in the span of the class means."""
    centres, sizes = _centres(values, codes)
    gaps = (values - centres[codes]) / np.sqrt(len(codes) - len(sizes))
    between = (centres - values.mean(axis=0)) * np.sqrt(sizes / len(codes))[:, None]
    within = np.einsum("ij,ij->j", gaps, gaps)
    scales = np.sqrt(_diagonal(within, within + np.sum(between**2, axis=0)))
    gaps, between = gaps * (np.sqrt(1 - tuning.SHRINKAGE) / scales), between / scales
    # In these units the shrunk covariance is I + gapsᵀ gaps. Woodbury's identity inverts the smaller side.
    if len(gaps) < len(scales):
        solved = between.T - gaps.T @ np.linalg.solve(np.eye(len(gaps)) + gaps @ gaps.T, gaps @ between.T)
    else:
        solved = np.linalg.solve(np.eye(len(scales)) + gaps.T @ gaps, between.T)
    ratios, directions = np.linalg.eigh(between @ solved)
    real = ratios > 1e-9 * ratios[-1] + 1e-12
    return _faded(
        solved @ directions[:, real] / np.sqrt(ratios[real]) / scales[:, None], ratios[real], values
    )


def _centres(values: Floats, codes: Ints) -> tuple[Floats, Ints]:
    sizes = np.bincount(codes)
    return np.eye(len(sizes))[:, codes] @ values / sizes[:, None], sizes


def _diagonal(within: Floats, total: Floats) -> Floats:
    """What shrinkage adds to the variances within classes. It is never zero, even for a constant feature."""
    return tuning.SHRINKAGE * (within + 0.02 * total) + 1e-3 * total.mean() + 1e-12


def _faded(directions: Floats, ratios: Floats, values: Floats) -> Floats:
    """Directions that hardly separate the classes fade away; the result has a total variance of 1."""
    weighted = directions * np.sqrt(ratios.clip(0) / (1 + ratios.clip(0)))
    return weighted / np.sqrt((values @ weighted).var(axis=0).sum() + 1e-12)

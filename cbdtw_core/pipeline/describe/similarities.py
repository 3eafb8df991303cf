"""Descriptions that compare PCA models. Each scales the axes so that the kernel's sum is the similarity."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from cbdtw_core.base.arrays import Floats
from cbdtw_core.compute.pca import Models, analyse, principal_angles
from cbdtw_core.pipeline.describe.description import Describing, Description, latex, written_sum
from cbdtw_core.pipeline.segment import Segmentation
from cbdtw_core.pipeline.warp.local import MATCHED_AXES, PLANES, WEIGHTED_PLANES, Items, Local


class _Axes(Description[Segmentation]):
    """A row for each segment, made of its axes."""

    def __call__(self, pieces: Sequence[Segmentation]) -> list[Items]:
        return [Items(self._rows(piece)) for piece in pieces]

    @abstractmethod
    def _rows(self, piece: Segmentation) -> Floats: ...


class Planes(_Axes):
    """Krzanowski: s = Σᵢⱼ cos²θᵢⱼ / √(r·r′), over the r and r′ axes that have variance."""

    def __init__(self, examples: Sequence[Segmentation], describing: Describing) -> None:
        self.local = Local(PLANES, describing.components, len(describing.channels))

    def _rows(self, piece: Segmentation) -> Floats:
        kept = (piece.variances > 0).sum(axis=1, keepdims=True)
        axes = piece.axes.reshape(len(kept), -1) * np.maximum(kept, 1) ** -0.25
        return np.concatenate([axes, kept == 0], axis=1)

    def working(self, a: Segmentation, b: Segmentation, i: int, j: int) -> str:
        r, s = np.count_nonzero(a.variances[i]), np.count_nonzero(b.variances[j])
        terms = written_sum(rf"\cos^2 {angle:.3f}^\circ" for angle in principal_angles(a.axes[i], b.axes[j]))
        divisor = str(r) if r == s else rf"\sqrt{{{r} \cdot {s}}}"
        return _if_flat(a, b, i, j) or f"1 - ({terms}) / {divisor}"


class WeightedPlanes(_Axes):
    """Johannesmeyer: s = Σᵢⱼ λᵢ λ′ⱼ cos²θᵢⱼ / Σᵢ λᵢ λ′ᵢ."""

    def __init__(self, examples: Sequence[Segmentation], describing: Describing) -> None:
        self.local = Local(WEIGHTED_PLANES, describing.components, len(describing.channels))

    def _rows(self, piece: Segmentation) -> Floats:
        shares = piece.shares
        axes = (piece.axes * np.sqrt(shares)[:, :, None]).reshape(len(shares), -1)
        return np.concatenate([axes, shares[:, :1] == 0, shares], axis=1)

    def working(self, a: Segmentation, b: Segmentation, i: int, j: int) -> str:
        weights, cosines = np.outer(a.shares[i], b.shares[j]), a.axes[i] @ b.axes[j].T
        terms = written_sum(
            rf"{latex(w)} \cdot {latex(abs(cos))}^2"
            for w, cos in zip(weights.flat, cosines.flat, strict=True)
        )
        return _if_flat(a, b, i, j) or f"1 - ({terms}) / {latex(weights.trace())}"


class Eros(_Axes):
    """Yang and Shahabi: s = Σᵢ wᵢ |cos θᵢᵢ| over all axes; w is the stored mean share of variance by rank."""

    needs_examples = True

    def __init__(self, examples: Sequence[Segmentation], describing: Describing) -> None:
        width = len(describing.channels)
        shares = np.zeros(width)
        for piece in examples:
            _, _, variances, totals = self._all_axes(piece, width)
            shares += (variances[totals > 0] / totals[totals > 0, None]).sum(axis=0)
        self._weights = shares[shares > 0] / shares.sum()
        self.local = Local(MATCHED_AXES, len(self._weights), width + 2)

    def _rows(self, piece: Segmentation) -> Floats:
        _, axes, variances, _ = self._all_axes(piece, len(self._weights))
        # A missing axis points along a dimension of its own, so two missing ones agree. A flat segment's
        # dimension is another again, since it agrees with no moving segment at any rank.
        flat = (variances[:, :1] == 0)[:, :, None]
        lacking = (variances == 0)[:, :, None]
        axes = np.concatenate([axes, lacking & ~flat, lacking & flat], axis=2)
        return (axes * np.sqrt(self._weights)[:, None]).reshape(len(axes), -1)

    def working(self, a: Segmentation, b: Segmentation, i: int, j: int) -> str:
        products = abs((self._rows(a)[i] * self._rows(b)[j]).reshape(self.local.axes, -1).sum(axis=1))
        pairs = zip(self._weights, products / self._weights, strict=True)
        return "1 - (" + written_sum(rf"{latex(weight)} \cdot {latex(cos)}" for weight, cos in pairs) + ")"

    @staticmethod
    def _all_axes(piece: Segmentation, count: int) -> Models:
        return analyse(piece.values, count, piece.bounds, piece.prepared.floor)


def _if_flat(a: Segmentation, b: Segmentation, i: int, j: int) -> str:
    flat = int(a.totals[i] == 0) + int(b.totals[j] == 0)
    return ("", r"1 - 0 \text{ (one is flat)}", r"1 - 1 \text{ (both are flat)}")[flat]


SIMILARITIES: dict[str, type[_Axes]] = {"pca": Planes, "weighted": WeightedPlanes, "eros": Eros}

"""Descriptions that compare PCA models. Each scales the axes so that the kernel's sum is the similarity."""

from dataclasses import dataclass

import numpy as np

from cbdtw_core.measures.description import Description, Stored
from cbdtw_core.pca import Models, analyse
from cbdtw_core.segmentation import Segmentation
from cbdtw_core.settings import Choice, offer
from cbdtw_core.warping.local import MATCHED_AXES, PLANES, WEIGHTED_PLANES, Items, Local


class Planes(Description):
    """Krzanowski: s = Σᵢⱼ cos²θᵢⱼ / √(r·r′), over the r and r′ axes that have variance."""

    def __init__(self, stored: Stored) -> None:
        self.local = Local(PLANES, stored.components, len(stored.channels))

    def __call__(self, piece: Segmentation) -> Items:
        kept = (piece.variances > 0).sum(axis=1, keepdims=True)
        axes = piece.axes.reshape(len(kept), -1) * np.maximum(kept, 1) ** -0.25
        return Items(np.concatenate([axes, kept == 0], axis=1))


class WeightedPlanes(Description):
    """Johannesmeyer: s = Σᵢⱼ λᵢ λ′ⱼ cos²θᵢⱼ / Σᵢ λᵢ λ′ᵢ."""

    def __init__(self, stored: Stored) -> None:
        self.local = Local(WEIGHTED_PLANES, stored.components, len(stored.channels))

    def __call__(self, piece: Segmentation) -> Items:
        shares = piece.shares
        axes = (piece.axes * np.sqrt(shares)[:, :, None]).reshape(len(shares), -1)
        return Items(np.concatenate([axes, shares[:, :1] == 0, shares], axis=1))


class Eros(Description):
    """Yang and Shahabi: s = Σᵢ wᵢ |cos θᵢᵢ| over all axes; w is the stored mean share of variance by rank."""

    def __init__(self, stored: Stored) -> None:
        width = len(stored.channels)
        shares = np.zeros(width)
        for piece in stored.pieces():
            _, _, variances, totals = self._all_axes(piece, width)
            shares += (variances[totals > 0] / totals[totals > 0, None]).sum(axis=0)
        self._weights = shares[shares > 0] / shares.sum()
        self.local = Local(MATCHED_AXES, len(self._weights), width + 2)

    def __call__(self, piece: Segmentation) -> Items:
        _, axes, variances, _ = self._all_axes(piece, len(self._weights))
        # A missing axis points along a dimension of its own, so two missing ones agree. A flat segment's
        # dimension is another again, since it agrees with no moving segment at any rank.
        flat = (variances[:, :1] == 0)[:, :, None]
        lacking = (variances == 0)[:, :, None]
        axes = np.concatenate([axes, lacking & ~flat, lacking & flat], axis=2)
        return Items((axes * np.sqrt(self._weights)[:, None]).reshape(len(axes), -1))

    @staticmethod
    def _all_axes(piece: Segmentation, count: int) -> Models:
        return analyse(piece.values, count, piece.bounds, piece.prepared.floor)


@dataclass(frozen=True)
class Similarity(Choice):
    description: type[Description]


SIMILARITIES = offer(
    "similarity",
    {
        "pca": Similarity("PCA factor", "Krzanowski's: how nearly two planes coincide. The paper's.", Planes),
        "weighted": Similarity("Weighted", "Johannesmeyer's: axes count by their variance.", WeightedPlanes),
        "eros": Similarity(
            "Eros", "Yang and Shahabi's: each axis against its namesake, over all axes.", Eros
        ),
    },
)


def by_similarity(stored: Stored) -> Description:
    """The description that the settings' similarity calls for."""
    return SIMILARITIES[stored.settings.similarity].description(stored)

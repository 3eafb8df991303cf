"""From distances to groups: a normalised cut of the graph of near neighbours (Ng, Jordan and Weiss 2002)."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage
from scipy.linalg import eigh
from scipy.spatial.distance import squareform

from cbdtw_core.analyses.groups import tuning
from cbdtw_core.base.arrays import Floats, Ints
from cbdtw_core.compute.parallel import checkpoint


def graph(distances: Floats) -> Floats:
    """Links by mutual rank, so that a loose group holds together as well as a tight one."""
    reach = tuning.NEIGHBOURS * (len(distances) / 100) ** 0.25
    ranks = np.array([np.searchsorted(np.sort(row), row) for row in distances])
    links = np.exp(-np.minimum((ranks + ranks.T) / (2 * reach), 50))
    np.fill_diagonal(links, 0)
    return links


def is_few(count: int, k: int | None) -> bool:
    return count < max(tuning.FEW, 3 * (k or 0))


def by_tree(distances: Floats, k: int | None) -> Ints:
    """Ward's method, cut at `k` or where the silhouette is best."""
    count = len(distances)
    if k == 1 or count < (2 if k else 3):
        return np.zeros(count, np.int64)
    merges = linkage(squareform(distances, checks=False), "ward")
    cuts = [cut_tree(merges, each)[:, 0].astype(np.int64) for each in ([k] if k else range(2, count))]
    if k:
        return cuts[0]
    best = max(cuts, key=lambda labels: silhouette(distances, labels))
    # Noise in many features keeps a silhouette low however clear the gap.
    is_clear = np.bincount(best).min() > 2 and separation(distances, best) >= tuning.APART
    return best if is_clear or silhouette(distances, best) >= tuning.SILHOUETTE else np.zeros(count, np.int64)


def by_graph(links: Floats, k: int) -> Ints:
    return _rounded(_spectrum(links, k)[1])


def likeliest(links: Floats, distances: Floats) -> Ints:
    """The groups whose count has a wide gap in the spectrum and keeps the links inside; or one group."""
    values, vectors = _spectrum(links, min(len(links) // 3, tuning.MOST_GROUPS) + 1)
    gaps = values[:-1] - values[1:]
    counts = 2 + np.argsort(-gaps[1:], kind="stable")[: tuning.CANDIDATES]
    cuts = {k: _rounded(vectors[:, :k]) for k in counts}
    best = _joined(distances, cuts[max(cuts, key=lambda k: gaps[k - 1] ** 0.5 * _modularity(links, cuts[k]))])
    return best if separation(distances, best) >= tuning.APART else np.zeros(len(links), np.int64)


def silhouette(distances: Floats, labels: Ints) -> float:
    """Rousseeuw's: from 0 where series are as near another group as their own, to 1. One alone counts 0."""
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    sums = distances @ np.eye(len(sizes))[labels]
    within, means = sums[own] / np.maximum(sizes[labels] - 1, 1), sums / sizes
    means[own] = np.inf
    between = means.min(axis=1)
    return float(
        np.mean((between - within) / np.maximum(np.maximum(within, between), 1e-300) * (sizes[labels] > 1))
    )


def separation(distances: Floats, labels: Ints) -> float:
    """The widest gap that parts some groups from all the rest, in deviations along the line between two."""
    sizes, member = np.bincount(labels), np.eye(labels.max() + 1)[labels]
    # A series' mean squared distance from a group, itself left out, less the same from another, places it on that line.
    squares = distances**2 @ member / np.maximum(sizes - member, 1)
    lines = squares - squares[np.arange(len(labels)), labels, None]
    means = member.T @ lines / sizes[:, None]
    variances = member.T @ (lines - means[labels]) ** 2 / np.maximum(sizes - 1, 1)[:, None]
    apart = (means + means.T).clip(0) / np.sqrt((variances + variances.T) / 2 + 1e-24)
    apart -= tuning.OVERSTATED / (sizes + sizes[:, None])
    return float(linkage(squareform(apart.clip(0), checks=False), "single")[-1, 2])


def _joined(distances: Floats, labels: Ints) -> Ints:
    """Ranks know no scale, and cut a long, thin kind into parts. These are joined where that is far clearer."""
    shares = np.eye(labels.max() + 1)[labels] / np.bincount(labels)
    merges = linkage(squareform(shares.T @ distances @ shares, checks=False), "average")
    options = [cut[labels] for cut in cut_tree(merges).T[:-1].astype(np.int64)]
    scores = [silhouette(distances, each) for each in options]
    is_clearer = max(scores) > max(tuning.CLEAR, tuning.CLEARER * scores[0])
    return options[int(np.argmax(scores))] if is_clearer else labels


def _spectrum(links: Floats, count: int) -> tuple[Floats, Floats]:
    """The leading eigenvalues of the normalised graph, largest first, and their vectors as columns."""
    checkpoint()
    links = links + tuning.BACKGROUND * links.mean()
    scale = links.sum(axis=1) ** -0.5
    links *= scale
    links *= scale[:, None]
    values, vectors = eigh(links, subset_by_index=(len(links) - count, len(links) - 1), overwrite_a=True)
    return values[::-1], vectors[:, ::-1]


def _rounded(vectors: Floats) -> Ints:
    """As many groups as there are vectors: k-means on the rows' directions, started from Ward's groups."""
    checkpoint()
    points, k = vectors / np.linalg.norm(vectors, axis=1, keepdims=True), vectors.shape[1]
    merges = linkage(points, "ward")
    # Merges that tie would leave too few groups.
    merges[:, 2] = np.arange(len(merges))
    labels = fcluster(merges, k, "maxclust").astype(np.int64) - 1
    for _ in range(30):
        centres = np.eye(k)[labels].T @ points / np.bincount(labels)[:, None]
        nearest = np.argmin((centres**2).sum(axis=1) - 2 * points @ centres.T, axis=1)
        if np.array_equal(nearest, labels) or len(np.unique(nearest)) < k:
            break
        labels = nearest
    return labels


def _modularity(links: Floats, labels: Ints) -> float:
    """Newman's: the share of the links that stay inside a group, less what chance would give."""
    member = np.eye(labels.max() + 1)[labels]
    shares = member.T @ links @ member / links.sum()
    return float(np.trace(shares) - np.sum(shares.sum(axis=0) ** 2))

"""Every measure: what it compares, and how it pairs. The pages, the command and the tests read this table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from cbdtw_core.measures.description import Description, Stored
from cbdtw_core.measures.plus import Plus
from cbdtw_core.measures.samples import ResampledSamples, Samples
from cbdtw_core.measures.similarities import by_similarity
from cbdtw_core.settings import CHOICES, Choice, Settings, offer


@dataclass(frozen=True)
class Measure(Choice):
    """
    Attributes:
        items: what one row or column of the distance matrix stands for.
        pairing: by warping, or item i with item i, taking the sum or the mean.
        describe: fits the description to the stored series.
        by_planes: whether only principal axes are compared, which needs a dimension to spare.
        pen_scaling: what scaling "auto" means for pen data.
        pen_derived: the channels that it derives for pen data, unless the settings name some.
        learns: whether it can learn from labels.
        segmenter: the one that it always uses, if it ignores the settings'.
    """

    items: Literal["series", "segments", "samples"]
    pairing: Literal["warp", "sum", "mean"]
    describe: Callable[[Stored], Description]
    by_planes: bool = True
    pen_scaling: str = "none"
    pen_derived: tuple[str, ...] = ()
    learns: bool = False
    segmenter: str | None = None

    def uses(self, setting: str) -> bool:
        """Whether a field of Settings can change this measure's result."""
        cuts = self.items == "segments"
        return {
            "segments": cuts,
            **dict.fromkeys(("cost", "segmenter", "states"), cuts and self.segmenter is None),
            **dict.fromkeys(("components", "similarity"), self.by_planes),
            "local": self.items == "samples",
            **dict.fromkeys(("window", "radius", "step", "open_ends"), self.pairing == "warp"),
            "learn": self.learns,
        }.get(setting, True)


MEASURES = offer(
    "measure",
    {
        "cbdtw": Measure(
            "CbDTW", "Warps the segments' planes against each other.", "segments", "warp", by_similarity
        ),
        "cbdtw+": Measure(
            "CbDTW+",
            "Ours, not the paper's: also compares where segments lie, which way they run, and the whole series.",
            "segments",
            "warp",
            Plus,
            by_planes=False,
            pen_scaling="series",
            pen_derived=("velocity", "speed"),
            learns=True,
            segmenter="equal",
        ),
        "segpca": Measure(
            "SegPCA", "Compares segment i's plane with segment i's.", "segments", "mean", by_similarity
        ),
        "spca": Measure("SPCA", "Compares one plane for each whole series.", "series", "mean", by_similarity),
        "dtw": Measure(
            "DTW",
            "Warps the samples against each other.",
            "samples",
            "warp",
            Samples,
            by_planes=False,
            pen_scaling="series",
        ),
        "euclidean": Measure(
            "Euclidean",
            "Compares sample i with sample i, at one length.",
            "samples",
            "sum",
            ResampledSamples,
            by_planes=False,
            pen_scaling="series",
        ),
    },
)


def title(settings: Settings) -> str:
    """What a comparison calls the measure, with whatever sets it apart from its plain form."""
    measure = MEASURES[settings.measure]
    if measure.by_planes and settings.similarity != "pca":
        return f"{measure.title} ({CHOICES['similarity'][settings.similarity].title})"
    if measure.learns:
        return f"{measure.title} ({'ours, learned' if settings.learn else 'ours'})"
    return measure.title


def segmenting(settings: Settings) -> Settings:
    """The settings as they are or, if their measure cuts no segments, with CbDTW in its place."""
    return settings if MEASURES[settings.measure].uses("segments") else settings.but(measure="cbdtw")

"""The sentences that say how to read these figures, in the app and in reports."""

MAP = "Series that are alike lie close together. The axes mean nothing."
BAND = "The typical series, in a band that holds about 95% of what such series do at each moment."
HALO = "The typical ink, in a halo of one spread."
ALONE = "One series has no spread, so that about it is a guess."
TYPICALS = "Each group's typical series."
DEPARTURE = (
    "The band is what is expected of this series at its own pace, given its other channels. "
    "Red marks a stretch that lies three spreads out or more."
)
INK_DEPARTURE = "The typical ink in its halo, and this one coloured by how far its worst channel departs."
TREE = (
    "Series are joined nearest first, and dark blocks are series that are alike. "
    "These distances leave out the neighbourhood part that CbDTW+ adds elsewhere."
)

"""How to read the figures that both the app and the reports show."""

MATCHED_INK = (
    "Stretches of the same colour were matched with each other. The colours repeat along the signature."
)
DIFFERENCES = "The redder and thicker the ink, the further it is from the stretch that it was matched with."
JOINED = "Each ribbon joins a stretch of A with its match in B. Where it leans or widens, the timing differs."
CUMULATIVE = (
    "Each cell is the cost of the cheapest way to it from the lower left. The white line is the cheapest way "
    "to the end; it leaves the diagonal where one series lingers."
)
LOCAL = (
    "Each cell is the distance between one item of A and one of B. The white path keeps to the dark valley."
)
PARTS = "What each kind of difference adds along the path. The parts add up to the distance."
RECALL_PRECISION = (
    "Each series in turn looks for the others of its class. Precision is the share of right answers by the time "
    "that a given share of them (recall) is found: higher is better."
)
WARPED = "After warping, matched stretches lie on top of each other."
CUT_INK = (
    "Each dot is a cut. The coloured crosses are each segment's principal axes, as they lie on the page."
)
SEGMENTS = "Darker and lighter bands are the segments."
AXES = "A column for each segment: channels of one colour rise and fall together along that axis."
PLANE = "The segment's samples about their mean, with its principal axes and the plane that they span."
LOADINGS = "How much of each channel goes into each axis. Channels of one sign rise and fall together."

"""Why join PCA with DTW, and when not to?"""

from cbdtw_core.ui import navigation
from cbdtw_core.ui.views.lessons import cbdtw
from cbdtw_core.ui.widgets.lesson import Step, steps

navigation.begin("Why CbDTW", "Which measure can tell a series' true match from a decoy?")
steps(
    Step("Order", "One PCA forgets the order", cbdtw.order),
    Step("Delay", "Segments in lock step miss a delay", cbdtw.delay),
    Step("Values", "Plain DTW sees only values", cbdtw.values),
    Step("Where it loses", "Where CbDTW loses", cbdtw.shape),
    Step("By hand", "The whole method, by hand", cbdtw.by_hand, part="method"),
    Step("Questions", "Check yourself", cbdtw.check),
)

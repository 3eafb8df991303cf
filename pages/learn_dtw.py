"""How does dynamic time warping work?"""

from cbdtw_core.ui import navigation
from cbdtw_core.ui.views.lessons import dtw
from cbdtw_core.ui.widgets.lesson import Step, steps

navigation.begin("Dynamic time warping", "How do you compare two series that keep different time?")
steps(
    Step("Lock step", "Why lock step fails", dtw.lock_step),
    Step("Fill", "Fill the matrix", dtw.fill),
    Step("Trace back", "Trace the path back", dtw.trace),
    Step("Your path", "Try a path of your own", dtw.own_path),
    Step("Window", "What a window does", dtw.window),
    Step("Questions", "Check yourself", dtw.check),
)

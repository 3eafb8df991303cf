"""What a lesson's page is made of: steps, controls that a link restores, boards, films and questions."""

from cbdtw_core.ui.widgets.lesson.browser import board, film
from cbdtw_core.ui.widgets.lesson.frame import Step, stage, steps
from cbdtw_core.ui.widgets.lesson.links import following, kept, linked, note, noted, switch
from cbdtw_core.ui.widgets.lesson.sheet import counted_set, sheet

__all__ = [
    "Step",
    "board",
    "counted_set",
    "film",
    "following",
    "kept",
    "linked",
    "note",
    "noted",
    "sheet",
    "stage",
    "steps",
    "switch",
]

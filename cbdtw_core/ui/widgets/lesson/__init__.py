"""What a lesson's page is made of: steps, controls that a link restores, boards, films and questions."""

from cbdtw_core.ui.widgets.lesson.browser import board, film
from cbdtw_core.ui.widgets.lesson.frame import Step, stage, steps
from cbdtw_core.ui.widgets.lesson.links import kept, linked, note, noted, reset, switch
from cbdtw_core.ui.widgets.lesson.sheet import counted_set, sheet

__all__ = [
    "Step",
    "board",
    "counted_set",
    "film",
    "kept",
    "linked",
    "note",
    "noted",
    "reset",
    "sheet",
    "stage",
    "steps",
    "switch",
]

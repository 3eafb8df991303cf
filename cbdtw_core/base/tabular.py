"""What every result has in common."""

from abc import ABC, abstractmethod
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class Tabular(ABC):
    """A result that gives a DataFrame, and shows as one in a notebook."""

    @abstractmethod
    def to_frame(self) -> "pd.DataFrame":
        """The result as a table. Pandas is loaded only now."""

    def _repr_html_(self) -> str:
        notes = "".join(f"<br>{escape(note)}" for note in getattr(self, "notes", ()))
        title = type(self).__name__ if isinstance(self, list) else repr(self).strip("<>")
        return f"<p><b>{escape(title)}</b>{notes}</p>{self.to_frame().to_html(max_rows=20)}"

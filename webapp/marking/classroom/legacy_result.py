"""What is kept of a submission from a folder without a format number. See `legacy.py`."""

import re
from dataclasses import dataclass

from webapp.marking.assignment import Assessment, Status


@dataclass
class LegacyResult:
    """Its row and its page. Its files are not known. The fields are part of the stored format."""

    mark: float | None
    level: str
    status: Status
    reason: str
    extra_cells: list[str]
    page: str  # The name of its feedback page.
    html: str  # That page.

    @property
    def assessment(self) -> Assessment:
        """Its row, in today's form."""
        verdict = self.status, self.reason, self.mark, self.level
        return Assessment(*verdict, extra_cells=self.extra_cells, may_be_our_fault=True)

    @property
    def first_mark(self) -> float | None:
        """The mark that was computed. Its page still has it, if marks.csv has been edited."""
        found = re.search(r'class="figure">\s*([\d.]+) / 100', self.html)
        return float(found[1]) if found else None if self.html else self.mark

    @property
    def evidence(self) -> str:
        """The HTML of its page, without the mark and the advice."""
        found = re.search(r'(?s)</section>(.*?)(?:<section id="next"|</main>)', self.html)
        return found[1] if found else ""

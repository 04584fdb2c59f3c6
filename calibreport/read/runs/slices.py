"""The fields named with --by, coded alike across files and checked before they are published."""

from collections.abc import Sequence

import numpy as np

from calibreport.answers import Labels
from calibreport.read.faults import Fault
from calibreport.read.runs.naming import is_text
from calibreport.read.scan import TOO_MANY, distinct
from calibreport.read.settle import Settled, Table
from calibreport.read.sources import limits
from calibreport.text import did_you_mean, quoted

NO_VALUE = "(none)"


class Slices:
    def __init__(self, by: Sequence[str], settled: Sequence[Settled]) -> None:
        """Recode the files' tables in place."""
        self.faults: list[Fault] = []
        self._values = {name: self._recode(name, settled) for name in by}

    def _recode(self, name: str, settled: Sequence[Settled]) -> list[str]:
        column, codes = f"by {name}", {NO_VALUE: 0}
        tables = [(each, table) for each in settled for _, table in each.tables if column in table]
        fields = dict.fromkeys(field for each in settled for field in each.all_fields)
        if fields and not tables:
            advice = did_you_mean(name, [field for field in fields if field != name])
            self._refuse(name, "no row has a value for it", advice)
        for each, table in tables:
            used = distinct(table[column]).tolist()
            values = [each.labels[code] or NO_VALUE for code in used]
            recoded = [codes.setdefault(value, len(codes)) for value in values]
            if TOO_MANY in used or len(codes) > limits.SLICE_VALUES + 1:
                cause = f"it has over {limits.SLICE_VALUES} values, the limit"
            elif is_text(values, _questions(table, len(values)), most_new=0.9):
                cause = "its values look like questions or answers, which a report must not show"
            else:
                table[column] = np.array(recoded, np.int32)[np.searchsorted(used, table[column])]
                continue
            self._refuse(name, cause, "Slice by a field with a few short values, such as a topic.")
            break
        return list(codes)

    def _refuse(self, name: str, cause: str, fix: str) -> None:
        self.faults.append(Fault([f"--by {quoted(name)}: {cause}."], fix))

    def labels(self, table: Table) -> dict[str, Labels]:
        """A run's slices, each with only the values that the run has, in order."""
        labels = {}
        for name, values in self._values.items():
            codes = table.get(f"by {name}", np.zeros(len(table["grade"]), np.int32))
            used = sorted(distinct(codes).tolist(), key=values.__getitem__)
            places = np.zeros(len(values), np.int32)
            places[used] = np.arange(len(used))
            labels[name] = Labels(places[codes], tuple(values[code] for code in used))
        return labels


def _questions(table: Table, values: int) -> int:
    """How many questions a table has, since attempts repeat a question's text."""
    rows = len(table["question"])
    return len(np.unique(table["question"])) if values >= 10 and rows < 100 * values else rows

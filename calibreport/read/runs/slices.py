"""The fields named with --by, checked before they are published."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from calibreport.answers import NO_VALUE, Labels, RunAnswers
from calibreport.read.faults import Fault
from calibreport.read.mapping.inference.run_names import is_text
from calibreport.read.sources import limits
from calibreport.read.survey.survey import TOO_MANY
from calibreport.read.values.columns import Array
from calibreport.text import did_you_mean, quoted


def labels_of(hashes: Array, values: Mapping[int, str]) -> Labels:
    """A run's column, with only the values that the run has, in order."""
    used = np.unique(hashes)
    own = [values.get(key) or NO_VALUE for key in used.tolist()]
    ordered, places = np.unique(np.array(own, object), return_inverse=True)
    return Labels(places.astype(np.int32)[np.searchsorted(used, hashes)], tuple(ordered))


def slice_faults(
    by: Sequence[str], runs: Sequence[RunAnswers], fields: Sequence[str]
) -> Iterator[Fault]:
    fix = "Slice by a field with a few short values, such as a topic."
    for name in by if runs else ():
        values = {value for run in runs for value in run.slices[name].values} - {NO_VALUE}
        place = f"--by {quoted(name)}:"
        if not values:
            advice = did_you_mean(name, [field for field in fields if field != name])
            yield Fault([f"{place} no row has a value for it."], advice)
        elif TOO_MANY in values or len(values) > limits.SLICE_VALUES:
            yield Fault([f"{place} it has over {limits.SLICE_VALUES} values, the limit."], fix)
        elif any(_is_text(run, run.slices[name].values) for run in runs):
            cause = "its values look like questions or answers, which a report must not show."
            yield Fault([f"{place} {cause}"], fix)


def _is_text(run: RunAnswers, values: Sequence[str]) -> bool:
    questions = len(run.question)
    if len(values) >= 10 and questions < 100 * len(values):  # Attempts repeat a question's text.
        questions = len(np.unique(run.question))
    return is_text(values, questions, most_new=0.9)

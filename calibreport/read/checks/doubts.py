"""Check a file's reading as a person would."""

from collections.abc import Iterator, Sequence

from calibreport.read.checks import labels, pooling, results
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.refusals import UnreadableError
from calibreport.read.runs.parts import Part
from calibreport.read.sources.inputs import Input
from calibreport.read.survey.survey import Survey


def doubts(
    file: Input, survey: Survey, mapping: FileMapping, parts: Sequence[Part], by: Sequence[str]
) -> Iterator[UnreadableError]:
    """The signs that the mapping has misread the file. The first is enough to refuse it."""
    chooser = Chooser(survey, file.options)
    for signal in mapping.signals:
        yield from labels.spelt_apart(chooser, signal)
    yield from pooling.one_model_spelt_twice(chooser, mapping)
    if chooser.survey.hints.roles or chooser.is_native:
        return  # The format says what its fields mean.
    for signal in mapping.signals:
        yield from labels.probability_of_one_class(chooser, signal, mapping)
        yield from labels.grade_is_something_else(chooser, signal)
    yield from results.nothing_scored(chooser, mapping, parts)
    yield from results.attempts_differ(chooser, mapping, parts)
    yield from pooling.runs_pooled(file, chooser, mapping, by)
    yield from pooling.repeats_are_not_attempts(file, chooser, mapping, parts)

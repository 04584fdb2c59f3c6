"""Read one file: survey it, infer its mapping and apply that."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from calibreport.answers import EMPTY, LEFT_OUT, NO_ROWS, Wants
from calibreport.errors import InputError
from calibreport.read.checks.doubts import doubts
from calibreport.read.checks.sections import combined, section_doubt
from calibreport.read.faults import SEVERAL, Fault, RowFault, broken_rows, refusal
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json import jsonl
from calibreport.read.formats.registry import format_of
from calibreport.read.formats.tables import delimited
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.inference.infer import infer
from calibreport.read.mapping.offers.suggestions import suggestions
from calibreport.read.refusals import NoGradeError, NotResultsError, TooBrokenError, UnreadableError
from calibreport.read.runs.parts import Part, Unread, apply_mapping
from calibreport.read.sources.inputs import Input
from calibreport.read.survey.filtering import filtered
from calibreport.read.survey.joining import joined
from calibreport.read.survey.sample import Sample
from calibreport.read.survey.survey import Survey
from calibreport.read.survey.surveyor import Surveyor

JOINED_GRADES = "The grades are from a joined file."
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_NOT_JSON = re.compile(rb'\s*+[^\[{"/#`\dtfn-]')


@dataclass(frozen=True)
class FileResult:
    """One file, understood. One with faults, or that is passed over, has no mapping or parts."""

    file: Input
    format: str = ""
    fields: Sequence[str] = ()
    hints: Hints = field(default_factory=Hints)
    mapping: FileMapping | None = None
    parts: Sequence[Part] = ()
    notes: Sequence[str] = ()
    skipped: int = 0
    slice_values: Mapping[int, str] = field(default_factory=dict)
    id_blocks: Sequence[bytes] = ()
    unread: Sequence[Unread] = ()
    faults: Sequence[Fault] = ()
    lacks_grade: bool = False
    """Whether that is the last of its faults."""
    passed_over: str = ""
    is_hollow: bool = False
    sample: Sample = field(default_factory=Sample)
    """Of a file that gave no answers, in case another's labels are in it."""


@dataclass(frozen=True)
class FileReader:
    wants: Wants
    most_faults: int

    def partner_survey(self, file: Input, survey: Survey | None) -> Survey:
        """The survey of a file to join on. Any fault in it stops the whole job."""
        try:
            survey = survey or self.survey(file)
            if not survey.size:
                raise NotResultsError(NO_ROWS)
        except (NotResultsError, RecursionError) as error:
            raise InputError(f"{file.place()}: there is nothing to join ({error}).") from None
        except UnreadableError as error:
            raise refusal([_unreadable(file, error)]) from None
        if survey.broken and not file.options.skip_invalid:
            raise refusal([broken_rows(file, survey.broken, self.most_faults)])
        return survey

    def survey(self, file: Input, span: range | None = None) -> Survey:
        form = format_of(file)
        surveyor = Surveyor(form.NAME, file.options, self.wants)
        in_spans = jsonl if form is jsonl else delimited
        for chunk in in_spans.read(file, span) if span else form.read(file):
            surveyor.add(chunk)
        return surveyor.survey()

    def read(
        self,
        file: Input,
        survey: Survey | None = None,
        partners: Sequence[tuple[Input, Survey]] = (),
    ) -> FileResult:
        faults: list[Fault] = []
        try:
            survey = survey or self.survey(file)
            if survey.broken and not file.options.skip_invalid:
                faults.append(broken_rows(file, survey.broken, self.most_faults))
            for other, partner in partners if survey.size else ():
                survey = joined(file, survey, other, partner)
            return self._understand(file, filtered(survey, file.options), faults)
        except NotResultsError as error:
            result = _not_results(file, error, faults)
        except UnreadableError as error:
            if survey is None and not file.claims_to_be_data:
                return FileResult(file, passed_over="not a format for results")
            faults.append(_unreadable(file, error))
            result = FileResult(file, faults=faults, lacks_grade=isinstance(error, NoGradeError))
        except RecursionError:
            faults.append(Fault([f"{file.place()}: a value is nested too deeply."]))
            result = FileResult(file, faults=faults)
        return replace(result, fields=survey.fields, sample=survey.sample) if survey else result

    def _understand(self, file: Input, survey: Survey, faults: list[Fault]) -> FileResult:
        mapping = self._mapping(file, survey)
        applied = apply_mapping(file, survey, mapping, self.wants)
        faults = faults + [self._located(file, survey, f) for f in applied.faults if len(f.rows)]
        if faults:
            return FileResult(file, survey.format, survey.fields, survey.hints, faults=faults)
        if doubt := next(doubts(file, survey, mapping, applied.parts, self.wants.by), None):
            raise doubt
        is_joined = any(name in survey.borrowed for s in mapping.signals for name in s.correct)
        id_fields = mapping.fields.get("id", ())
        return FileResult(
            *(file, survey.format, survey.fields, survey.hints, mapping, applied.parts),
            notes=(*mapping.notes, *applied.notes, *[JOINED_GRADES] * is_joined),
            skipped=applied.skipped,
            slice_values=applied.slice_values,
            id_blocks=[block for name in id_fields for block in survey.id_blocks.get(name, ())],
            unread=applied.unread,
            is_hollow=not applied.parts,
        )

    def _mapping(self, file: Input, survey: Survey) -> FileMapping:
        """Several sets of rows are a doubt only once they have proved to be results."""
        doubt = section_doubt(survey, file.options, self.wants.by)
        try:
            mapping = infer(file, survey)
        except NoGradeError as error:
            raise combined(doubt, error) if doubt else error from None
        except UnreadableError as error:
            raise doubt or error from None
        if doubt:
            raise doubt
        return mapping

    def _located(self, file: Input, survey: Survey, fault: RowFault) -> Fault:
        """If most of a field is at fault, it may be the wrong field."""
        if 5 * len(fault.rows) > survey.size and not (
            survey.hints.roles or file.options.named_fields
        ):
            others = [
                each for each in suggestions(survey.sample.columns) if each not in fault.remedies
            ]
            fault = fault._replace(remedies=[*fault.remedies, *others[:5]])
        file, rows = survey.place_of(file, fault.field, fault.rows)
        return fault._replace(rows=rows).located(file, self.most_faults)


def _not_results(file: Input, error: NotResultsError, faults: list[Fault]) -> FileResult:
    if file.path.suffix.lower() in _JSON_SUFFIXES and _NOT_JSON.match(file.head()):
        fault = Fault([f"{file.place()}: this is not JSON. Fetch or export it again."])
        return FileResult(file, faults=[fault])
    is_hollow = file.claims_to_be_data and error.reason in (EMPTY, NO_ROWS)
    if faults and is_hollow:
        return FileResult(file, faults=faults)
    fault = Fault([f"{file.place()}: no results here ({error})."], error.advice)
    faults = [*faults, fault] if file.is_named and error.reason != LEFT_OUT else []
    return FileResult(file, faults=faults, passed_over=error.reason, is_hollow=is_hollow)


def _unreadable(file: Input, error: UnreadableError) -> Fault:
    if isinstance(error, TooBrokenError):
        return Fault(broken_rows(file, SEVERAL, SEVERAL).places, str(error))
    return Fault([f"{file.place(error.line)}: {error}"], remedies=error.remedies)

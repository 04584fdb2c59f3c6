"""Inspect AI logs, as `.eval` or `.json`, read without importing Inspect."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from typing import Any

import msgspec
from msgspec import Raw, Struct

from calibreport.read.formats.chunk import Chunk, Columns, columns_of
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json.document import decode_document
from calibreport.read.formats.json.values import NULL, decode_raw
from calibreport.read.mapping.roles import candidates, matches
from calibreport.read.sources.inputs import ZIP_START, Input, NotResultsError, UnreadableError
from calibreport.text import as_name, clean

NAME = "Inspect AI"

_HEADERS = ("header.json", "_journal/start.json")  # An unfinished log has only the second.
_CHUNK_ROWS = 250
_INDEX = re.compile(rb'\s*\{\s*"[^"]*\.(?:eval|json)"\s*:')
_JSON_LOG = re.compile(rb'"eval"\s*:\s*\{.*?"(?:run_id|task_id)"\s*:', re.DOTALL)


class _Eval(Struct):
    model: str
    task: str
    task_id: str = ""
    created: datetime = datetime.min
    scorers: list[dict[str, Any]] | None = None


class _ScoreMetadata(Struct):
    confidence: Any = None


class _Score(Struct):
    value: Any = None
    metadata: _ScoreMetadata | None = None


class _Output(Struct):
    completion: Any = None
    choices: Raw = NULL

    def __post_init__(self) -> None:
        if not self.completion:
            choices = decode_raw(self.choices)
            self.completion = choices[:1] if isinstance(choices, list) else ""
        self.choices = NULL  # A Raw would keep the sample's whole transcript in memory.


class _Sample(Struct):
    id: int | str
    epoch: int = 1
    input: Any = None
    target: Any = None
    output: _Output | None = None
    scores: dict[str, _Score] | None = None
    metadata: Any = None


class _Log(Struct):
    eval: _Eval
    status: str = "started"
    samples: list[_Sample] | None = None


_decode_log = partial(decode_document, msgspec.json.Decoder(_Log).decode)
_decode_sample = partial(decode_document, msgspec.json.Decoder(_Sample).decode)


def recognises(file: Input, head: bytes) -> bool:
    if head.startswith(ZIP_START):
        if b"_journal/" in head[:100]:
            return True
        with file.open_zip() as archive:
            return not set(_HEADERS).isdisjoint(archive.namelist())
    if b'"eval"' not in head or not head.lstrip().startswith(b"{") or not _JSON_LOG.search(head):
        return False
    if _INDEX.match(head):
        raise NotResultsError("an index of Inspect logs")
    return True


def read(file: Input) -> Iterator[Chunk]:
    if not file.head().startswith(ZIP_START):
        log = _decode_log(file.read_whole())
        yield from _chunks(file, log, log.samples or ())
        return
    with file.open_zip() as archive:
        # A sample that was run again is written again under its name, and the last one counts.
        members = {member.filename: member for member in archive.infolist()}
        header = next((members[name] for name in _HEADERS if name in members), None)
        if header is None:
            raise UnreadableError("this Inspect log has no header. Copy it again.")
        samples = (
            _decode_sample(archive.read(member))
            for name, member in members.items()
            if name.startswith("samples/") and name.endswith(".json")
        )
        yield from _chunks(file, _decode_log(archive.read(header)), samples)


def _chunks(file: Input, log: _Log, samples: Iterable[_Sample]) -> Iterator[Chunk]:
    spec, samples, row = log.eval, iter(samples), 1
    created = spec.created.replace(tzinfo=spec.created.tzinfo or UTC).timestamp()
    edition = (spec.task_id, (created, log.status == "success")) if spec.task_id else None
    declared = [_field(str(scorer.get("name"))) for scorer in spec.scorers or ()]
    while batch := list(islice(samples, _CHUNK_ROWS)):
        scores = columns_of([_scores(sample, "n" in file.options.grade) for sample in batch])
        found = [_field(name) for sample in batch for name in sample.scores or ()]
        scorers = list(dict.fromkeys([*filter(found.__contains__, declared), *found]))
        scorers = scorers or declared[:1] or ["scores"]
        named = [
            n for name in file.options.field.get("correct", ()) for n in matches(name, scorers)
        ]
        columns: Columns = {
            "id": [sample.id for sample in batch],
            "epoch": [sample.epoch for sample in batch],
            "input": [sample.input for sample in batch],
            "target": [sample.target for sample in batch],
            "metadata": [sample.metadata for sample in batch],
            "output.completion": [sample.output and sample.output.completion for sample in batch],
            scorers[0]: [None] * len(batch),
            **scores,
        }
        roles = {
            "correct": scorers,
            "confidence": [f"{(named or scorers)[0]}.confidence"],
            **{"id": ["id"], "attempt": ["epoch"], "response": ["output.completion"]},
            **{"model": [], "benchmark": [], "variant": []},
        }
        yield Chunk(
            len(batch),
            columns,
            partial(range, row, row + len(batch)),
            nested=["metadata"],
            hints=Hints(
                roles=roles,
                names={"model": as_name(spec.model), "benchmark": as_name(spec.task)},
                notes=[] if log.status == "success" else ["The evaluation did not finish."],
                edition=edition,
            ),
        )
        row += len(batch)


def _field(scorer: str) -> str:
    return f"scores.{clean(scorer)}"


def _scores(sample: _Sample, keep_n: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for scorer, score in (sample.scores or {}).items():
        name, grade = _field(scorer), score.value
        if score.metadata and score.metadata.confidence is not None:
            fields[f"{name}.confidence"] = score.metadata.confidence
        if isinstance(grade, dict):
            fields.update({f"{name}.{key}": value for key, value in grade.items()})
            keys = candidates(tuple(grade))["correct"]
            grade = grade[keys[0]] if keys else list(grade)  # A refusal then shows the keys.
        fields[name] = "not_attempted" if grade == "N" and not keep_n else grade
    return fields

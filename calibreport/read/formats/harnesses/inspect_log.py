"""Inspect AI logs, as `.eval` or `.json`, read without importing Inspect."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw, Struct
from xxhash import xxh3_64_intdigest

from calibreport.ids import id_lines, keys_of
from calibreport.read.formats.chunk import Chunk, Columns, columns_of
from calibreport.read.formats.harnesses.scores import Fractions
from calibreport.read.formats.hints import Hints, Log, Questions, Settings
from calibreport.read.formats.json.document import decode_document
from calibreport.read.formats.json.values import NULL, decode_raw
from calibreport.read.mapping.roles import candidates, matches
from calibreport.read.refusals import NotResultsError, UnreadableError
from calibreport.read.sources.inputs import ZIP_START, Input
from calibreport.text import as_name, clean, listed

NAME = "Inspect AI"

_HEADERS = ("header.json", "_journal/start.json")  # An unfinished log has only the second.
_CHUNK_ROWS = 250
_INDEX = re.compile(rb'\s*\{\s*"[^"]*\.(?:eval|json)"\s*:')
# The ids stand among the first plain members of a log's `eval`, as they do in no row of results.
_JSON_LOG = re.compile(rb'"eval"\s*:\s*\{[^{}]{0,2000}?"(?:run_id|task_id)"\s*:')
_EVAL_SET = re.compile(rb'\s*\{\s*"eval_set_id"\s*:[^,]*,\s*"tasks"\s*:')
_RERUN = r"(?i)(?<![a-z])(run|job|trial|repeat|attempt|shard|id|date|time(stamp)?|at)(_id)?$"
_LIMITS = ("message", "token", "turn", "time", "working", "cost")


class _Eval(Struct):
    model: str
    task: str
    task_id: str = ""
    created: datetime = datetime.min
    scorers: list[dict[str, Any]] | None = None
    task_version: Any = None
    task_args: Any = None
    solver: Any = None
    model_args: Any = None
    model_base_url: Any = None
    model_generate_config: dict[str, Any] | None = None
    model_roles: dict[str, Any] | None = None
    config: dict[str, Any] | None = None
    revision: dict[str, Any] | None = None
    metadata: dict[str, Any] | None = None


class _Plan(Struct):
    steps: list[dict[str, Any]] | None = None
    config: dict[str, Any] | None = None


class _ScoreMetadata(Struct):
    confidence: Any = None


class _Score(Struct):
    value: Any = None
    metadata: _ScoreMetadata | None = None
    history: list[Any] | None = None


class _Event(Struct):
    timestamp: datetime = datetime.min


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
    choices: Any = None
    invalidation: Any = None
    events: Raw = NULL


class _Log(Struct):
    eval: _Eval
    plan: _Plan | None = None
    status: str = "started"
    samples: list[_Sample] | None = None


_decode_log = partial(decode_document, msgspec.json.Decoder(_Log).decode)
_decode_sample = partial(decode_document, msgspec.json.Decoder(_Sample).decode)
_decode_events = partial(decode_document, msgspec.json.Decoder(list[_Event] | None).decode)


def recognises(file: Input, head: bytes) -> bool:
    if head.startswith(ZIP_START):
        if b"_journal/" in head[:100]:
            return True
        with file.open_zip() as archive:
            return not set(_HEADERS).isdisjoint(archive.namelist())
    has_spec = b'"eval"' in head and b'"task"' in head and _JSON_LOG.search(head)
    is_log = bool(has_spec) and head.lstrip().startswith(b"{")
    if _EVAL_SET.match(head) or (is_log and _INDEX.match(head)):
        raise NotResultsError("an index of Inspect logs")
    return is_log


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
    spec, tally, fractions, row = log.eval, _Tally(), Fractions(file), 1
    samples, scorers = map(tally.counted, samples), list[str]()
    names = {"model": as_name(spec.model), "benchmark": as_name(spec.task)}
    declared = [_field(str(scorer.get("name"))) for scorer in spec.scorers or ()]
    while batch := list(islice(samples, _CHUNK_ROWS)):
        scores = columns_of([_scores(sample, "n" in file.options.grade) for sample in batch])
        found = [*scorers, *(_field(name) for sample in batch for name in sample.scores or ())]
        scorers = list(dict.fromkeys([*filter(found.__contains__, declared), *found]))
        graders = scorers or declared[:1] or ["scores"]
        named = [
            n for name in file.options.field.get("correct", ()) for n in matches(name, graders)
        ]
        columns: Columns = {
            "id": [sample.id for sample in batch],
            "epoch": [sample.epoch for sample in batch],
            "input": [sample.input for sample in batch],
            "target": [sample.target for sample in batch],
            "metadata": [sample.metadata for sample in batch],
            "output.completion": [sample.output and sample.output.completion for sample in batch],
            graders[0]: [None] * len(batch),
            **scores,
        }
        fractions.add(columns[graders[0]])
        roles = {
            "correct": graders,
            "confidence": [f"{(named or graders)[0]}.confidence"],
            **{"id": ["id"], "attempt": ["epoch"], "response": ["output.completion"]},
            **{"model": [], "benchmark": [], "variant": []},
        }
        lines = partial(range, row, row + len(batch))
        yield Chunk(len(batch), columns, lines, nested=["metadata"], hints=Hints(roles, names))
        row += len(batch)
    if len(scorers) == 1 and "correct" not in file.options.field:
        fractions.check()
    yield Chunk(
        0, {}, list, hints=Hints(notes=list(_notes(log, tally)), log=_log(file, log, tally))
    )


class _Tally:
    """What the samples say of the log as a whole."""

    def __init__(self) -> None:
        self.invalid = self.edits = self.scores = 0
        self._hashes: dict[int | str, tuple[int, int]] = {}
        self._first: tuple[tuple[str, int], Raw] | None = None

    def counted(self, sample: _Sample) -> _Sample:
        """The sample without its events, which are most of its bytes."""
        self.invalid += sample.invalidation is not None
        for score in (sample.scores or {}).values():
            self.scores += 1
            self.edits += len(score.history or ())
        if sample.id not in self._hashes:
            self._hashes[sample.id] = _hash(_text(sample)), _hash(sample.target)
        place = (str(sample.id), sample.epoch)
        if self._first is None or place < self._first[0]:
            self._first = place, sample.events
        return msgspec.structs.replace(sample, events=NULL)

    def last_scored(self) -> float:
        """Scoring a log again leaves its header as it was, and adds an event to every sample."""
        events = self._first and _decode_events(self._first[1])
        return max((_seconds(event.timestamp) for event in events or ()), default=0)

    def questions(self) -> Questions | None:
        if not self._hashes:
            return None
        texts, targets = np.array(list(self._hashes.values()), np.uint64).T
        return Questions(keys_of(id_lines(list(self._hashes))), texts, targets)


def _text(sample: _Sample) -> object:
    """The question, without its messages' random ids or the order of its choices."""
    asked = sample.input
    if isinstance(asked, list):
        asked = [each.get("content") if isinstance(each, dict) else each for each in asked]
    return (asked, sorted(map(str, sample.choices))) if isinstance(sample.choices, list) else asked


def _hash(value: object) -> int:
    return xxh3_64_intdigest(msgspec.json.encode(value))


def _seconds(time: datetime) -> float:
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _log(file: Input, log: _Log, tally: _Tally) -> Log:
    spec = log.eval
    began, changes = _seconds(spec.created), tally.edits + tally.invalid
    return Log(
        file.options,
        spec.task,
        _settings(spec, log.plan or _Plan()),
        arguments={"arguments": spec.task_args},
        questions=tally.questions(),
        identity=spec.task_id,
        rank=(began, log.status == "success", tally.last_scored(), changes, tally.scores),
    )


def _settings(spec: _Eval, plan: _Plan) -> Settings:
    steps, roles = plan.steps or [], spec.model_roles or {}
    return {
        "arguments": spec.task_args,
        "generate": dict(
            sorted({**(spec.model_generate_config or {}), **(plan.config or {})}.items())
        ),
        "model_args": spec.model_args,
        "solver": spec.solver,
        "steps": [step.get("solver") for step in steps],
        "step": {f"n{n}": step.get("params") for n, step in enumerate(steps)},
        "limits": {f"{n}_limit": (spec.config or {}).get(f"{n}_limit") for n in _LIMITS},
        "version": spec.task_version,
        "scorer": [scorer.get("name") for scorer in spec.scorers or ()],
        "scoring": {f"n{n}": each.get("options") for n, each in enumerate(spec.scorers or ())},
        "roles": {
            role: {role: each.get("model"), "config": each.get("config")}
            if isinstance(each, dict)
            else each
            for role, each in roles.items()
        },
        # Users note here what Inspect cannot see, such as the checkpoint that a server holds.
        "metadata": {k: v for k, v in (spec.metadata or {}).items() if not re.search(_RERUN, k)},
        "model": spec.model,
        "base_url": spec.model_base_url,
        "commit": (spec.revision or {}).get("commit"),
    }


def _notes(log: _Log, tally: _Tally) -> Iterator[str]:
    if log.status != "success":
        yield "The evaluation did not finish."
    if tally.invalid:
        yield f"Samples that were invalidated ({tally.invalid:,}) are ungraded."
    config = log.eval.config or {}
    reducers = config.get("epochs_reducer")
    others = [str(n) for n in reducers if n != "mean"] if isinstance(reducers, list) else []
    if others and config.get("epochs", 1) != 1:
        yield (
            f"Inspect reduced the epochs by {listed(others)}, so its accuracy may differ. "
            "Here each epoch is an attempt, since each has its own confidence."
        )


def _field(scorer: str) -> str:
    return f"scores.{clean(scorer)}"


def _scores(sample: _Sample, keep_n: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for scorer, score in (sample.scores or {}).items() if sample.invalidation is None else ():
        name, grade = _field(scorer), score.value
        if score.metadata and score.metadata.confidence is not None:
            fields[f"{name}.confidence"] = score.metadata.confidence
        if isinstance(grade, dict):
            fields.update({f"{name}.{key}": value for key, value in grade.items()})
            grade = _grade_among(grade)
        fields[name] = "not_attempted" if grade == "N" and not keep_n else grade
    return fields


def _grade_among(values: dict[str, Any]) -> object:
    if any(value == 1 for key, value in values.items() if key.endswith("not_attempted")):
        return "not_attempted"
    keys = candidates(tuple(values))["correct"]
    return values[keys[0]] if keys else list(values)  # A refusal then shows the keys.

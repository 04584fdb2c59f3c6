"""promptfoo's results, as JSONL or JSON."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw, Struct
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from calibreport.read.formats.chunk import Chunk, columns_of
from calibreport.read.formats.harnesses.promptfoo_columns import Column, settings_of
from calibreport.read.formats.hints import Hints, Label, Log
from calibreport.read.formats.json import document, jsonl
from calibreport.read.formats.json.chunking import chunks_of
from calibreport.read.formats.json.row_sets import RowSet
from calibreport.read.formats.json.values import decode_raw, is_array
from calibreport.read.refusals import NotResultsError
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import Input
from calibreport.text import as_name, clean

NAME = "promptfoo"

Row = dict[str, Any]

_ERROR = 2
_LONGEST_TITLE = 60
_PROMPTFOOS_OWN = ("__", "_conversation", "sessionId")
_CODE = ("javascript", "python", "ruby", "webhook")
_CONFIDENCE = (
    r"(?i)((model|stated|verbal\w*|self\w*|reported|answer)[ _-]?)?"
    r"conf(idence)?([ _-]?(score|value|level|pct|percent))?"
)
_EXPORT = re.compile(
    rb'\s*\{\s*(?:"evalId"\s*:[^,]*,\s*)?"results"\s*:\s*\{\s*"version"\s*:\s*[23],'
)
_HEADING = re.compile(rb'(?:[^\n{]*,)?"?\[[^\]\n]{1,200}\] ')
_VERDICTS = re.compile(rb',Status,Score,Named Scores|[,"]\[(?:PASS|FAIL)\] ')
_RERUN = (
    r"(?i)[ _-]*(?:(?:run|repeat|seed|trial|attempt|part|shard|chunk|batch)[ _-]?\d+"
    r"|\d{4}-?\d\d-?\d\d[\dTZ:._-]*)"
)
_TRANSFORMED = (
    "promptfoo stored the replies after a transform, which may have cut the confidence out. Move "
    "the transform into the assertions, where it leaves the stored reply whole."
)
_encode = msgspec.json.Encoder(order="sorted").encode


class _Export(Struct):
    results: Raw
    config: dict[str, Raw] | None = None


class _Results(Struct):
    results: list[Raw]
    prompts: list[Any] = []


def recognises(file: Input, head: bytes) -> bool:
    if not document.recognises(file, head):
        is_table = _HEADING.match(head) and _VERDICTS.search(head)
        if is_table and not (file.is_named and file.options.field):
            raise NotResultsError("promptfoo's table", "Give its .json or .jsonl export.")
        return False
    if _EXPORT.match(head) and b'"timestamp"' in head:
        return True
    if b"\n" not in head and re.match(rb'\{\s*"(?:cost|error|gradingResult|provider)"', head):
        with file.open() as stream:  # A long reply can push a row's other keys out of sight.
            head = stream.readline(limits.ROW_BYTES)
    return (b'"testIdx"' in head or b'"evalId"' in head) and bool(
        re.search(rb'"provider"\s*:\s*\{', head)
    )


def read(file: Input) -> Iterator[Chunk]:
    evaluation = _Evaluation(file)
    for chunk in evaluation.chunks():
        yield evaluation.with_roles(chunk)
    yield Chunk(0, {}, list, hints=Hints(notes=list(evaluation.notes()), log=evaluation.log()))


class _Evaluation:
    """Reads the rows, and gathers what they say of the whole."""

    def __init__(self, file: Input) -> None:
        self._file = file
        self._prompts: list[Any] = []
        self._config: dict[str, Raw] = {}
        self._columns: dict[Column, str] = {}
        self._label_is_text: dict[Column, bool] = {}
        self._attempts: Counter[tuple[str, str]] = Counter()
        self._ungraded: Counter[str] = Counter()
        self._is_transformed = False
        self._digest = 0

    def chunks(self) -> Iterator[Chunk]:
        file, head = self._file, self._file.head()
        if not re.match(rb'\s*\{\s*"(?:evalId|results)"', head) or jsonl.recognises(file, head):
            return document.read_any_json(file)
        data = self._file.read_whole()
        export = document.decode_document(msgspec.json.Decoder(_Export).decode, data)
        table = b'{"results":%b}' % export.results if is_array(export.results) else export.results
        results = document.decode_document(msgspec.json.Decoder(_Results).decode, table)
        self._prompts, self._config = results.prompts, export.config or {}
        return chunks_of([RowSet((), results.results)], data, named=())

    def with_roles(self, chunk: Chunk) -> Chunk:
        derived = columns_of([self._derived(chunk.record(n)) for n in range(chunk.size)])
        stated = [
            name
            for name in chunk.fields | derived
            if name.startswith(("response.output.", "response.metadata.", "scores."))
            and re.fullmatch(_CONFIDENCE, name.rpartition(".")[2])
        ]
        roles = {
            **{"correct": ["success"], "confidence": stated, "response": ["response.output"]},
            **{"id": ["test"], "attempt": ["repeat"]},
            **{"model": ["provider"], "variant": ["column"], "benchmark": []},
        }
        return chunk.with_fields(derived, Hints(roles))

    def _derived(self, row: Row) -> Row:
        test, grading = _object(row, "testCase"), _object(row, "gradingResult")
        provider, prompt = _object(row, "provider"), _object(row, "prompt")
        checks = [each for each in _array(grading, "componentResults") if isinstance(each, dict)]
        column, question = self._column(row, provider, prompt), _question(row, test)
        self._attempts[column, question] += 1
        options = _object(test, "options")
        self._is_transformed |= bool(options.get("transform") or options.get("postprocess"))
        # Exports of one evaluation differ in their order, and older ones in their ids.
        facts = question, provider, prompt.get("label"), row.get("success"), row.get("latencyMs")
        self._digest += xxh3_64_intdigest(_encode([facts, _object(row, "response").get("output")]))
        reason = _why_ungraded(row, grading, checks)
        self._ungraded[reason] += 1
        named = _named_scores(_object(row, "namedScores"), checks)
        return {
            "provider": provider.get("label") or provider.get("id") or row.get("provider"),
            **{"column": column, "test": question, "repeat": self._attempts[column, question]},
            "success": None if reason else row.get("success"),
            **{f"namedScores.{clean(name)}": None if reason else v for name, v in named.items()},
            **{f"scores.{clean(name)}": named[name] for name in _computed(named, checks)},
        }

    def _column(self, row: Row, provider: Row, prompt: Row) -> str:
        number, text = row.get("promptIdx"), prompt.get("raw")
        label = str(prompt.get("label") or prompt.get("display") or "")
        names = as_name(provider.get("id")), as_name(provider.get("label"))
        column = Column(number if type(number) is int else -1, *names, label)
        if not self._label_is_text.get(column):
            options = _object(_object(row, "testCase"), "options")
            own = str(text or "").removeprefix(str(options.get("prefix") or ""))
            own = own.removesuffix(str(options.get("suffix") or ""))
            self._label_is_text[column] = bool(own) and own in label
        return self._columns.setdefault(column, f"column {len(self._columns) + 1}")

    def notes(self) -> Iterator[str]:
        for reason, count in sorted(self._ungraded.items()):
            if reason:
                yield f"Tests {reason} ({count:,}) are ungraded."

    def log(self) -> Log:
        providers, description, defaults = (
            decode_raw(self._config[key]) if key in self._config else None
            for key in ("providers", "description", "defaultTest")
        )
        title = as_name(description) if len(as_name(description)) <= _LONGEST_TITLE else ""
        settings = settings_of(self._label_is_text, self._prompts, providers)
        is_transformed = self._is_transformed or b'"transform"' in _encode(providers)
        return Log(
            self._file.options,
            settings={
                "suite": Label(title),
                # The application behind a provider can change, and only this name may show it.
                "file": Label(re.sub(_RERUN, "", self._file.stem)),
                "defaults": [defaults] if defaults else None,
            },
            columns=dict(zip(self._columns.values(), settings, strict=True)),
            always_shown=("prompt",) if len({each.prompt for each in self._columns}) > 1 else (),
            title=title,
            stem=self._file.stem,
            identity=f"{self._digest:x}",
            is_fuller=bool(self._config),
            note_if_unscored=_TRANSFORMED if is_transformed else "",
        )


def _object(row: Row, key: str) -> Row:
    return value if isinstance(value := row.get(key), dict) else {}


def _array(row: Row, key: str) -> list[Any]:
    return value if isinstance(value := row.get(key), list) else []


def _question(row: Row, test: Row) -> str:
    """A hash of the test's variables. Its number starts again in each file, and counts repeats."""
    given = _object(test, "vars") or _object(row, "vars")
    own = {k: v for k, v in given.items() if not k.startswith(_PROMPTFOOS_OWN)}
    return xxh3_64_hexdigest(_encode(own or test)) if own or test else as_name(row.get("testIdx"))


def _why_ungraded(row: Row, grading: Row, checks: list[Row]) -> str:
    if row.get("failureReason") == _ERROR or (row.get("error") and not grading):
        return "that ended in an error"
    if any(_object(check, "metadata").get("graderError") for check in checks):
        return "whose grader failed"
    is_idle = bool(checks) and all(_object(c, "assertion").get("weight") == 0 for c in checks)
    return "with no assertion" if grading.get("reason") == "No assertions" or is_idle else ""


def _named_scores(named: Row, checks: list[Row]) -> Row:
    """Some versions store 0 for a metric of weight 0, which is how a value is merely recorded."""
    recorded = {
        str(assertion["metric"]): check.get("score")
        for check in checks
        if (assertion := _object(check, "assertion")).get("weight") == 0 and "metric" in assertion
    }
    return {**named, **recorded}


def _computed(named: Row, checks: list[Row]) -> list[str]:
    """The named scores that the user's own code gave. A match or a rubric gives only a verdict."""
    assertions = [_object(check, "assertion") for check in checks]
    verdicts = [each.get("metric") for each in assertions if each.get("type") not in _CODE]
    return [name for name in named if name not in verdicts and re.fullmatch(_CONFIDENCE, name)]

"""The samples that lm-evaluation-harness writes with --log_samples."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

from calibreport.read.formats.chunk import Chunk, Columns
from calibreport.read.formats.harnesses.lm_eval_totals import Totals, totals_beside
from calibreport.read.formats.harnesses.scores import NO_RIGHT_AND_WRONG, Fractions
from calibreport.read.formats.hints import Hints, Log
from calibreport.read.formats.json import document
from calibreport.read.mapping.roles import matches
from calibreport.read.refusals import NotResultsError, UnreadableError
from calibreport.read.sources.inputs import Input
from calibreport.text import as_name, as_text, did_you_mean, listed, quoted

NAME = "lm-evaluation-harness"

_FILE_NAME = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.:-]+)")
_TOTALS = re.compile(
    rb'\s*\{\s*"results"\s*:\s*\{.*"(?:group_subtasks|\w+_stderr,[^"]+)"', re.DOTALL
)
_GRADES = (r"acc|exact_match|(is_)?correct", r".*(acc|match|verify|correct).*|em|pass(@|_at_|ed).*")
_SOFTMAX = "softmax of filtered_resps"
_REPLY = "resps.0.0"
_QUESTION = "subtask/doc_id"


def recognises(file: Input, head: bytes) -> bool:
    if not document.recognises(file, head):
        return False
    if _TOTALS.match(head):
        raise NotResultsError(
            "lm-evaluation-harness's totals", "Give the samples_*.jsonl that --log_samples writes."
        )
    return b'"doc_id"' in head and bool(
        b'"filtered_resps"' in head
        or _FILE_NAME.fullmatch(file.stem)
        or (re.match(rb'\s*\{"doc_id": \d+, "doc": \{', head) and b"\n" not in head)
    )


def read(file: Input) -> Iterator[Chunk]:
    found = _FILE_NAME.fullmatch(file.stem)
    task, time = (found["task"], found["time"]) if found else ("", "")
    totals = totals_beside(file, time) if found else None
    group = totals.group_of(task) if totals else task
    names = {"model": _model(file, totals), "benchmark": as_name(group)} if found else {}
    choice, fractions, first_prompt = _Choice(file), Fractions(file), None
    for chunk in choice.rows():
        first_prompt = first_prompt or next(iter(chunk.values("prompt_hash")), None)
        fractions.add(chunk.values(choice.metric))
        yield _with_roles(chunk, choice, names, task, is_pooled=group != task)
    fractions.check()
    others = choice.other_filters()
    notes = [f"Filter {choice.filter} was used, and not {listed(others)}."] * bool(others)
    if totals and not totals.is_pooled(group, f"{choice.metric},{choice.filter}"):
        notes.append(
            "The harness weighs the group's subtasks alike. Here each question counts once."
        )
    # With no totals, only the prompts show that two runs had other examples or instructions.
    settings = totals.settings(group) if totals else {"prompts": first_prompt}
    identity = f"{names['model']} {file.stem}" if totals else ""
    log = Log(file.options, task or file.stem, settings, identity=identity)
    # A misspelt filter is then told the right spelling, as a field is.
    spellings: Columns = {name: [] for name in others if choice.is_unmet}
    yield Chunk(0, spellings, list, hints=Hints(notes=notes, log=log))


class _Choice:
    """The harness logs every metric, and a row for each of a task's filters. One of each counts."""

    def __init__(self, file: Input) -> None:
        self._file, self._filters = file, dict[str, None]()
        self.asked = next(iter(file.options.field.get("correct", ())), None)
        self.metric: str | None = None
        self.filter: str | None = None
        self.is_unmet = False

    def rows(self) -> Iterator[Chunk]:
        spare: list[Chunk] = []  # The first filter's rows, until the one that was asked for comes.
        for chunk in document.read_any_json(self._file):
            # The prompts hold no field of use, and are slow to spread out.
            chunk = replace(chunk, nested=[name for name in chunk.nested if name != "arguments"])
            filters = list(map(as_name, chunk.values("filter")))
            self._filters.update(dict.fromkeys(filters))
            if chunk.size and self.filter is None:
                self._choose(chunk, filters[0])
            if self._filters and self.filter not in self._filters:
                spare.append(_only(chunk, filters, next(iter(self._filters))))
                continue
            yield from (_only(each, [""] * each.size, None) for each in spare if each.broken)
            spare = []
            yield _only(chunk, filters, self.filter)
        if spare and self._file.is_named:
            advice = did_you_mean(str(self.filter), filter(None, [self.metric, *self._filters]))
            raise UnreadableError(f"no metric or filter is named {quoted(self.asked)}. {advice}")
        if spare:
            self.asked, self.filter, self.is_unmet = None, next(iter(self._filters)), True
            self._check_metric()
            yield from spare

    def other_filters(self) -> list[str]:
        return [name for name in self._filters if name != self.filter]

    def _choose(self, chunk: Chunk, first_filter: str) -> None:
        """The option names the metric, the filter, or both as "metric,filter"."""
        metric, _, named_filter = (self.asked or "").partition(",")
        if found := self.asked and matches(metric, chunk.fields):
            self.metric, self.filter = found[0], named_filter or first_filter
            return
        logged = chunk.values("metrics")[0]
        metrics = list(map(str, logged if type(logged) is list else chunk.columns))
        known = [name for form in _GRADES for name in metrics if re.fullmatch(form, name)]
        self.metric = next((n for n in known if type(chunk.values(n)[0]) is not list), None)
        self.filter = self.asked or first_filter
        if not self.asked:
            self._check_metric()

    def _check_metric(self) -> None:
        if not self.metric and not self._file.options.match:
            advice = "If one of its metrics is a grade, name it with --field correct=NAME."
            raise NotResultsError(NO_RIGHT_AND_WRONG, advice)


def _only(chunk: Chunk, filters: list[str], wanted: str | None) -> Chunk:
    if all(keep := [name == wanted for name in filters]):
        return chunk
    columns: Columns = {n: list(compress(column, keep)) for n, column in chunk.columns.items()}
    lines = partial(lambda lines: list(compress(lines(), keep)), chunk.lines)
    return replace(chunk, size=sum(keep), columns=columns, lines=lines)


def _with_roles(
    chunk: Chunk, choice: _Choice, names: dict[str, str], task: str, is_pooled: bool
) -> Chunk:
    fields, metric = dict(chunk.fields), choice.metric
    if choice.asked:
        fields[choice.asked] = chunk.values(metric)
    if task:
        fields["subtask"] = [task] * chunk.size
    if is_pooled:  # Each subtask numbers its questions from 0.
        fields[_QUESTION] = [f"{task}/{as_text(number)}" for number in chunk.values("doc_id")]
    filtered = chunk.values("filtered_resps")
    # The other metrics rank the choices in other ways, so the likeliest is not their answer.
    if metric == "acc":
        doubled = "acc_mutual_info" in fields
        fields[_SOFTMAX] = [_top_share(each, doubled) for each in filtered]
    if not any(fields.get(_SOFTMAX, ())):
        fields[_REPLY] = list(map(_reply, chunk.values("resps"), filtered))
    others = [name for name in ("acc", "acc_norm") if name != metric and name in fields]
    roles = {
        "correct": [metric, *others] if metric else [],
        "id": [_QUESTION if is_pooled else "doc_id"],
        **{"confidence": [_SOFTMAX], "response": [_REPLY]},
        **{"model": [], "benchmark": [], "variant": [], "attempt": []},
    }
    return chunk.with_fields(fields, Hints(roles, names))


def _reply(responses: Any, filtered: Any) -> str | None:
    """The reply or, where several were sampled, the first that gives the answer that was graded."""
    match responses, filtered:
        case [[str(first), _, *_] as replies, *_], [str(answer)]:
            whole = re.compile(rf"(?<!\w){re.escape(answer)}(?![\w%])")
            return next((each for each in replies if whole.search(str(each))), first)
        case [[str(reply), *_], *_], _:
            return reply
    return None


def _top_share(choices: Any, doubled: bool) -> float | None:
    """The largest softmax of the choices' log-likelihoods."""
    try:
        logs = [float(log) for log, _ in choices if type(choices[0]) is list]
    except (TypeError, ValueError, LookupError, OverflowError):
        return None
    if doubled:  # Mutual information also asks for each choice without the question.
        logs = logs[: len(logs) // 2]
    top = max(logs, default=0)
    return 1 / sum(math.exp(log - top) for log in logs) if len(logs) > 1 else None


def _model(file: Input, totals: Totals | None) -> str:
    # The harness names the folder after the model.
    folder = file.path.absolute().parent.name.replace("__", "/")
    return as_name(totals and totals.model_name) or as_name(folder)

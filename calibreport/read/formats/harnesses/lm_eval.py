"""The samples that lm-evaluation-harness writes with --log_samples."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

from calibreport.read.formats.chunk import Chunk, Columns
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json import document, jsonl
from calibreport.read.formats.json.values import JSON_FAULTS, decode_any, leniently
from calibreport.read.mapping.roles import candidates, matches
from calibreport.read.sources.inputs import Input, NotResultsError, UnreadableError
from calibreport.text import as_name, did_you_mean, listed, quoted

NAME = "lm-evaluation-harness"

_FILE_NAME = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.:-]+)")
_TOTALS = re.compile(
    rb'\s*\{\s*"results"\s*:\s*\{.*"(?:group_subtasks|\w+_stderr,[^"]+)"', re.DOTALL
)
_SOFTMAX = "softmax of filtered_resps"
_REPLY = "resps.0.0"


def recognises(file: Input, head: bytes) -> bool:
    if not document.recognises(file, head):
        return False
    if _TOTALS.match(head):
        raise NotResultsError(
            "lm-evaluation-harness's totals", "Give the samples_*.jsonl that --log_samples writes."
        )
    return b'"doc_id"' in head and bool(
        b'"filtered_resps"' in head or _FILE_NAME.fullmatch(file.stem)
    )


def read(file: Input) -> Iterator[Chunk]:
    """One row a question, though the harness logs one for each of a task's filters."""
    names = _names(file)
    asked = next(iter(file.options.field.get("correct", ())), None)
    filters: dict[str, None] = {}
    wanted_metric = wanted_filter = None
    for chunk in jsonl.read(file):
        row_filters = list(map(as_name, chunk.values("filter")))
        filters.update(dict.fromkeys(row_filters))
        if chunk.size and wanted_filter is None:
            wanted_metric, wanted_filter = _choose(chunk, asked, row_filters[0])
        chunk = _only(chunk, [name == wanted_filter for name in row_filters])
        others = [name for name in filters if name != wanted_filter]
        notes = [f"Filter {wanted_filter} was used, and not {listed(others)}."] * bool(others)
        chunk.hints = Hints(names=names, notes=notes)
        yield _with_roles(chunk, wanted_metric, asked)
    if filters and wanted_filter not in filters:
        advice = did_you_mean(str(wanted_filter), filters)
        raise UnreadableError(f"no metric or filter is named {quoted(asked)}. {advice}")


def _choose(chunk: Chunk, asked: str | None, first_filter: str) -> tuple[str | None, str]:
    """The metric and the filter, from a name for either or for both as "metric,filter"."""
    logged = chunk.values("metrics")[0]
    metrics = [name for name in logged if type(name) is str] if type(logged) is list else []
    top_level = tuple(metrics or chunk.columns)
    known = candidates(top_level)["correct"]
    known += [name for name in metrics if re.search(r"acc|match|pass|verify|^em$", name)]
    metric, _, named_filter = (asked or "").partition(",")
    if found := asked and matches(metric, chunk.fields):
        return found[0], named_filter or first_filter
    return next(iter(known), None), asked or first_filter


def _only(chunk: Chunk, keep: list[bool]) -> Chunk:
    columns: Columns = {n: list(compress(column, keep)) for n, column in chunk.columns.items()}
    lines = partial(lambda lines: list(compress(lines(), keep)), chunk.lines)
    return replace(chunk, size=sum(keep), columns=columns, lines=lines)


def _with_roles(chunk: Chunk, metric: str | None, asked: str | None) -> Chunk:
    fields = chunk.fields
    if asked:
        fields[asked] = chunk.values(metric)
    fields[_REPLY] = list(map(_reply, chunk.values("resps")))
    # The other metrics rank the choices in other ways, so the likeliest is not their answer.
    if metric == "acc":
        doubled = "acc_mutual_info" in fields
        fields[_SOFTMAX] = [_top_share(each, doubled) for each in chunk.values("filtered_resps")]
    others = [name for name in ("acc", "acc_norm") if name != metric and name in fields]
    roles = {
        "correct": [metric, *others] if metric else [],
        **{"confidence": [_SOFTMAX], "response": [_REPLY], "id": ["doc_id"]},
        **{"model": [], "benchmark": [], "variant": [], "attempt": []},
    }
    chunk.hints = chunk.hints.then(Hints(roles))
    return chunk


def _reply(responses: Any) -> str | None:
    match responses:
        case [[str(reply), *_], *_]:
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


def _names(file: Input) -> dict[str, str]:
    found = _FILE_NAME.fullmatch(file.stem)
    if not found:
        return {}
    try:
        totals = file.path.with_name(f"results_{found['time']}.json").read_bytes()
        model = as_name(leniently(decode_any, totals)["model_name"])
    except (OSError, LookupError, TypeError, *JSON_FAULTS):
        model = ""
    # The harness names the folder after the model.
    folder = file.path.absolute().parent.name.replace("__", "/")
    return {"model": model or as_name(folder), "benchmark": as_name(found["task"])}

"""HELM's run folders. per_instance_stats.json has the grades, and its neighbours the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from calibreport.answers import NO_ROWS
from calibreport.read.formats.chunk import Chunk, Columns
from calibreport.read.formats.harnesses.scores import NO_RIGHT_AND_WRONG, Fractions
from calibreport.read.formats.harnesses.settings import described
from calibreport.read.formats.hints import Hints, Label, Log, Settings
from calibreport.read.formats.json.document import decode_document
from calibreport.read.mapping.roles import matches
from calibreport.read.refusals import NotResultsError
from calibreport.read.sources.inputs import Input
from calibreport.text import as_name, listed

T = TypeVar("T")

NAME = "HELM"

_STATS = re.compile(rb'\s*\[\s*\{\s*"instance_id"\s*:.*?"stats"\s*:\s*\[', re.DOTALL)
_STATE = re.compile(rb'\s*\{\s*"adapter_spec"\s*:')
_RUN_FILES = (
    *("run_spec", "scenario", "scenario_state", "stats"),
    *("instances", "display_predictions", "display_requests"),
)
_SUITE_FILES = (
    *("runs", "run_specs", "runs_to_run_suites", "groups", "groups_metadata"),
    *("schema", "summary", "costs"),
)
# A scenario that has a grade of its own may also log a plain match, which then says little.
_GRADES = (
    r"chain_of_thought_correctness|math_equiv\w*|final_number_exact_match|exact_match_indicator",
    r"exact_match",
    r"quasi_exact_match",
    r"\w*(exact_match|accuracy|_acc|correct|correctness)|pass",
)
_NOT_SETTINGS = ("max_eval_instances", "num_train_trials", "eval_splits", "groups")
_NOT_PERTURBATION = ("name", "robustness", "fairness", "computed_on", "seed")

_NO_PROBABILITY = (
    "HELM's max_prob is no confidence here: the provider gave no log-probabilities, or the reply "
    "is more than an answer."
)

Perturbation = dict[str, Any] | None
Key = tuple[str | int, int, bytes]


class _StatName(Struct):
    name: str
    split: str | None = None
    sub_split: str | None = None


class _Stat(Struct):
    name: _StatName
    mean: float | None = None


class _Entry(Struct):
    instance_id: str | int
    stats: list[_Stat]
    train_trial_index: int = 0
    perturbation: Perturbation = None


class _Text(Struct):
    text: str = ""
    logprob: float | None = None


class _Reference(Struct):
    output: _Text | str = ""
    tags: list[str] = []


class _Instance(Struct):
    id: str | int = ""
    input: _Text | str = ""
    references: list[_Reference] = []
    perturbation: Perturbation = None


class _Result(Struct):
    completions: list[_Text] = []


class _Request(Struct):
    instance: _Instance
    train_trial_index: int = 0
    reference_index: int | None = None
    result: _Result | None = None


class _State(Struct):
    adapter_spec: dict[str, Any] = {}
    request_states: list[_Request] = []


class _Scenario(Struct):
    name: str = ""
    args: dict[str, Any] | None = None


class _RunSpec(Struct):
    name: str = ""
    scenario_spec: _Scenario = msgspec.field(default_factory=_Scenario)
    adapter_spec: dict[str, Any] = {}


def recognises(file: Input, head: bytes) -> bool:
    if b'"train_trial_index"' in head and _STATS.match(head):
        return True
    if _STATE.match(head) or _is_helms(file):
        advice = "Give the run's folder, whose per_instance_stats.json has the grades."
        raise NotResultsError("a file of HELM's with no grade for each question", advice)
    return False


def _is_helms(file: Input) -> bool:
    """Whether the file has one of HELM's names in one of HELM's folders."""
    path = file.path
    name = file.stem if ".json" in path.suffixes else ""
    if name in _RUN_FILES:
        marks = ("run_spec.json", "per_instance_stats.json", "scenario_state.json")
        if any(path.with_name(mark).exists() for mark in marks if mark != path.name):
            return True
    if name in _SUITE_FILES and path.with_name("runs_to_run_suites.json").exists():
        return True
    return any(map(_is_helms_folder, path.parents))


def _is_helms_folder(folder: Path) -> bool:
    """Its tables of totals, and the data sets that it downloaded."""
    if folder.name == "groups":
        return folder.with_name("groups_metadata.json").exists()
    return folder.name in ("scenarios", "scenario_instances") and any(
        folder.with_name("runs").glob("*/*/run_spec.json")
    )


def read(file: Input) -> Iterator[Chunk]:
    data = file.read_whole()
    rows = _merged(decode_document(msgspec.json.Decoder(list[_Entry]).decode, data))
    if not rows:
        raise NotResultsError(NO_ROWS)
    spec, state = _beside(file, "run_spec", _RunSpec), _beside(file, "scenario_state", _State)
    adapter = spec.adapter_spec or state.adapter_spec
    requests = {_key(r.instance.id, r, r.instance): r for r in state.request_states}
    for key, row in rows:
        row.update(_texts(requests[key]) if key in requests else {})
    names = dict.fromkeys(name for _, row in rows for name in row)
    columns: Columns = {name: [row.get(name) for _, row in rows] for name in names}
    if "predicted_index" in columns and "exact_match" in columns:
        # Choices that tie share the mark, which HELM's own calibration counts as wrong.
        columns["exact_match"] = [mark and int(mark) for mark in columns["exact_match"]]
    grades = _grades(file, columns)
    setups, columns["column"], columns["trial"] = _setups(columns)
    has_prob = _is_max_prob_a_confidence(columns, grades, adapter)
    roles = {
        **{"correct": grades, "confidence": ["max_prob"] * has_prob, "response": ["completion"]},
        "id": ["instance_id"],
        "attempt": ["trial"] if max(columns["trial"]) > 1 else [],
        "variant": ["column"] if any(setups.values()) else [],
        **{"model": [], "benchmark": []},
    }
    model, benchmark, settings = _run(file, spec, adapter)
    log = Log(
        file.options,
        benchmark,
        settings,
        setups if any(setups.values()) else {},
        identity=f"{model} {benchmark} {settings} {xxh3_64_hexdigest(data)}",
        note_if_unscored="" if has_prob else _NO_PROBABILITY,
    )
    splits = sorted(set(filter(None, columns.get("split", ()))))
    pooled = f"The splits {listed(splits)} are pooled, where HELM reports each."
    notes = [pooled] if len(splits) > 1 else []
    given = {role: name for role, name in (("model", model), ("benchmark", benchmark)) if name}
    stem = file.path.absolute().parent.name if file.stem == "per_instance_stats" else None
    hints = Hints(roles, given, stem, notes, log=log)
    yield Chunk(len(rows), columns, partial(range, 1, len(rows) + 1), hints=hints)


def _beside(file: Input, stem: str, kind: type[T]) -> T:
    """A neighbour's content, or a blank one if it was not kept."""
    for path in (file.path.with_name(f"{stem}.json{end}") for end in ("", ".gz", ".zst")):
        if path.is_file():
            decode = partial(decode_document, msgspec.json.Decoder(kind).decode)
            return file.read_beside(path, decode)
    return kind()


def _key(instance: str | int, trial: _Entry | _Request, perturbed: _Entry | _Instance) -> Key:
    perturbation = msgspec.json.encode(perturbed.perturbation, order="sorted")
    return instance, trial.train_trial_index, perturbation


def _merged(entries: Sequence[_Entry]) -> list[tuple[Key, dict[str, Any]]]:
    """One row for each answer, though each of HELM's metrics writes an entry of its own."""
    rows: dict[tuple[Key, int], dict[str, Any]] = {}
    seen = Counter[tuple[Key, str]]()
    for entry in (each for each in entries if each.stats):
        key, first = _key(entry.instance_id, entry, entry), entry.stats[0].name
        # One instance can have several contrasts, which nothing but their order tells apart.
        seen[key, first.name] += entry.perturbation is not None
        rows.setdefault((key, seen[key, first.name]), {}).update(
            {stat.name.name: stat.mean for stat in entry.stats},
            instance_id=entry.instance_id,
            train_trial_index=entry.train_trial_index,
            perturbation=entry.perturbation,
            split=first.split,
            sub_split=first.sub_split,
        )
    return [(key, row) for (key, _), row in rows.items()]


def _texts(request: _Request) -> dict[str, str | None]:
    def text(value: _Text | str) -> str:
        return value if isinstance(value, str) else value.text

    instance = request.instance
    # A request for one of the choices only echoes it. Otherwise the likeliest reply is graded.
    replies = (
        request.result.completions if request.result and request.reference_index is None else []
    )
    best = max(replies, key=lambda reply: reply.logprob or 0, default=None)
    right = (text(each.output) for each in instance.references if "correct" in each.tags)
    return {
        "input": text(instance.input),
        "target": next(right, None),
        "completion": best.text if best else None,
    }


def _grades(file: Input, columns: Columns) -> list[str]:
    asked = [n for name in file.options.field.get("correct", ()) for n in matches(name, columns)]
    known = [name for form in _GRADES for name in columns if re.fullmatch(form, name)]
    if not (asked or known or file.options.match):
        advice = "If one of its statistics is a grade, name it with --field correct=NAME."
        raise NotResultsError(NO_RIGHT_AND_WRONG, advice)
    grades = list(dict.fromkeys([*asked, *known]))
    fractions = Fractions(file)
    fractions.add(columns[grades[0]] if grades else ())
    fractions.check()
    return grades


def _setups(columns: Columns) -> tuple[dict[str, Settings], list[str], list[int]]:
    """Each perturbation's settings, and each row's perturbation and attempt."""
    setups: dict[str, Settings] = {}
    keys: dict[str, str] = {}
    seen, chosen, attempts = Counter[tuple[str, object]](), [], []
    for instance, given in zip(columns["instance_id"], columns["perturbation"], strict=True):
        details = {k: v for k, v in (given or {}).items() if k not in _NOT_PERTURBATION}
        settings = {"perturbation": Label(as_name(given.get("name"))), **details} if given else {}
        key = keys.setdefault(repr(settings), f"column {len(keys) + 1}")
        setups[key] = settings
        seen[key, instance] += 1
        chosen.append(key)
        attempts.append(seen[key, instance])
    return setups, chosen, attempts


def _is_max_prob_a_confidence(columns: Columns, grades: Sequence[str], adapter: Settings) -> bool:
    """It is that of the whole reply, and a provider with no log-probabilities makes it 1."""
    replies = [reply for reply in columns.get("completion", ()) if reply]
    return (
        any(share not in (None, 1) for share in columns.get("max_prob", ()))
        and not any(re.fullmatch(_GRADES[0], name) for name in grades[:1])
        and "chain_of_thought" not in str(adapter.get("method"))
        and 2 * sum("confidence" in reply.lower() for reply in replies) <= len(replies)
    )


def _run(file: Input, spec: _RunSpec, adapter: Settings) -> tuple[str, str, Settings]:
    """The model, the benchmark and the settings. A run is named "mmlu:subject=law,model=m"."""
    folder = file.path.absolute().parent
    prefix, rest = re.split(r"[:-](?=\w+=)|$", spec.name or folder.name, maxsplit=1)
    typed = dict(re.findall(r"(\w+)=([^,]*)", rest))
    arguments = spec.scenario_spec.args
    if arguments is None:
        arguments = {k: v for k, v in typed.items() if k not in (*adapter, "model", "method")}
    # Switches change how the questions are asked, and the other arguments choose them.
    switches = {k: v for k, v in arguments.items() if str(v).lower() in ("true", "false")}
    choosing = described({k: v for k, v in arguments.items() if k not in switches})
    scenario = _beside(file, "scenario", _Scenario).name or prefix
    benchmark = f"{scenario} ({', '.join(choosing.values())})" if choosing else scenario
    shots = adapter.get("max_train_instances")
    settings = {
        "switches": switches,
        "shots": Label(f"{shots}-shot") if type(shots) is int else None,
        "typed": {k: v for k, v in typed.items() if k not in (*_NOT_SETTINGS, *adapter)},
        "adapter": {k: v for k, v in adapter.items() if k not in _NOT_SETTINGS},
        "suite": folder.parent.name if folder.parent.parent.name == "runs" else None,
    }
    return as_name(adapter.get("model") or typed.get("model")), as_name(benchmark), settings

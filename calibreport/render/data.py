"""The figures as JSON, as CSV, and as flat records for DataFrames."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import asdict

from calibreport.analysis.compare.revisions import Revision
from calibreport.analysis.metrics import METRICS
from calibreport.analysis.results import Comparison, Figures, Finding, Report, Run, Series, Slice
from calibreport.answers import RunName
from calibreport.render import escape

if TYPE_CHECKING:
    from calibreport.analysis.decisions.results import ConfidenceMap
    from calibreport.analysis.decisions.saved import SavedRun

SCHEMA_VERSION = 1

Record = dict[str, Any]

_NESTED = (
    "map",
    "guarantees",
    "curve",
    "adaptive_curve",
    "thresholds",
    "selective_curve",
    "slices",
    "examples",
)


def report_json(report: Report, columns: Sequence[str] = ()) -> str:
    """With `columns`, runs and slices hold only those metrics."""
    benchmarks = report.benchmarks
    return to_json(
        title=report.title,
        rank_by=report.options.rank_by,
        common=report.options.common,
        findings=list(map(_finding, report.findings)),
        runs=[
            identity(run)
            | _fields(run, columns)
            | {"slices": [_fields(p, columns) for p in run.slices]}
            for run in report.runs
        ],
        comparisons=[_comparison(pair) for each in benchmarks for pair in each.comparisons],
        benchmarks=[
            {
                "name": each.name,
                "label": each.label,
                "overlap": each.overlap,
                "findings": list(map(_finding, each.findings)),
            }
            for each in benchmarks
        ],
        overview=[_without(asdict(series), "runs") for series in report.overview],
        leaders=report.decisions.leaders,
        transfer=report.decisions.breaches,
        suspect_questions=report.decisions.suspects,
        trends=report.trends,
        sources=report.sources,
        passed_over=report.passed_over,
    )


def revision_json(revision: Revision) -> str:
    return to_json(
        verdict=revision.verdict,
        passed=not revision.failures,
        models=revision.models,
        findings=revision.findings,
        notes=revision.notes,
        failures=[each.published() for each in revision.failures],
        losses=[each.published() for each in revision.losses],
        comparisons=list(map(_comparison, revision.comparisons)),
        added=list(map(summary, revision.added)),
        lost=list(map(summary, revision.lost)),
    )


def run_records(runs: Iterable[Run], columns: Sequence[str] = ()) -> list[Record]:
    """With `columns`, only the names and those metrics."""
    return [flatten(identity(r) | _chosen(r, columns) if columns else summary(r)) for r in runs]


def slice_records(runs: Iterable[Run], columns: Sequence[str] = ()) -> list[Record]:
    return [
        identity(run)
        | {"field": part.field, "label": part.label}
        | flatten(_chosen(part, columns) if columns else _fields(part))
        for run in runs
        for part in run.slices
    ]


def part_records(runs: Iterable[Run], part: str) -> list[Record]:
    """One record for each item of a part of a run, such as its `curve`."""
    return [identity(run) | flatten(_fields(item)) for run in runs for item in getattr(run, part)]


def map_records(maps: Iterable[tuple[RunName, "ConfidenceMap | SavedRun | None"]]) -> list[Record]:
    return [
        name._asdict() | {"stated": stated, "corrected": corrected}
        for name, points in maps
        if points
        for stated, corrected in zip(points.stated, points.corrected, strict=True)
    ]


def change_records(pairs: Iterable[Comparison]) -> list[Record]:
    return [
        identity(pair.after)
        | {"baseline_variant": pair.before.variant, "metric": metric}
        | flatten(asdict(change))
        | {"paired": pair.paired, "questions": pair.questions}
        for pair in pairs
        for metric, change in pair.changes.items()
    ]


def series_records(overview: Iterable[Series]) -> list[Record]:
    return [
        flatten(_without(asdict(series), "runs", "difficulty"))
        | (asdict(series.difficulty) if series.difficulty else {})
        for series in overview
    ]


def flatten(record: Record) -> Record:
    """Give each end of each interval a column: `accuracy_low`, `accuracy_high`."""
    flat = {}
    for key, value in record.items():
        if key.endswith("interval"):
            stem = key.removesuffix("interval")
            flat[f"{stem}low"], flat[f"{stem}high"] = value or (None, None)
        else:
            flat[key] = value
    return flat


def to_csv(records: Sequence[Record]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(records[0])
    writer.writerows(
        [
            escape.spreadsheet(value) if isinstance(value, str) else value
            for value in record.values()
        ]
        for record in records
    )
    return output.getvalue()


def to_json(**content: object) -> str:
    encoded = msgspec.json.encode({"schema_version": SCHEMA_VERSION, **content})
    return msgspec.json.format(encoded, indent=1).decode() + "\n"


def identity(run: Run) -> Record:
    return run.name._asdict()


def summary(run: Run) -> Record:
    return identity(run) | _without(_fields(run), *_NESTED)


def _fields(item: object, columns: Sequence[str] = ()) -> Record:
    """With each metric, or each of `columns`, as a field."""
    if not isinstance(item, Figures):
        return asdict(item) if isinstance(item, msgspec.Struct) else vars(item)
    measured = _chosen(item, columns) if columns else item.measured
    names = {"field": item.field, "label": item.label} if isinstance(item, Slice) else {}
    return {**names, **_without(asdict(item), "measured", "histogram"), **measured}


def _chosen(figures: Figures, columns: Sequence[str]) -> Record:
    """Those metrics, each with its interval and the count that is shown beside it."""
    keys = []
    for key in columns:
        note = METRICS[key].note
        keys += [key, f"{key}_interval", note[0] if note else key]
    return {key: figures.measured[key] for key in keys if key in figures.measured}


def _finding(finding: Finding) -> Record:
    return {
        "kind": finding.kind,
        "benchmark": finding.benchmark,
        "text": finding.text,
        "caveat": finding.caveat or None,
    }


def _comparison(pair: Comparison) -> Record:
    sides = {"before": summary(pair.before), "after": summary(pair.after)}
    return identity(pair.after) | _without(asdict(pair), *sides) | sides


def _without(record: Record, *keys: str) -> Record:
    return {key: value for key, value in record.items() if key not in keys}

"""The tables of thresholds, maps, their failures, and suspect questions."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

from calibreport.analysis.decisions import wording
from calibreport.analysis.decisions.results import Guarantee, Suspect
from calibreport.analysis.metrics import ABSENT, ACCURACY, BRIER, CALIBRATION_ERROR
from calibreport.analysis.metrics.recalibration import RECALIBRATED_BRIER, RECALIBRATED_ERROR
from calibreport.analysis.options import RISKS, ReportOptions
from calibreport.analysis.results import Benchmark, Report, Run
from calibreport.analysis.wording import whole
from calibreport.render.blocks import MODEL, Cell, Column, Heading, Line, Table, Tone
from calibreport.render.markdown import to_markdown
from calibreport.render.tables.cells import by_run, plain
from calibreport.render.tables.plain import to_text
from calibreport.text import clean, cut

if TYPE_CHECKING:
    from calibreport.analysis.decisions.calibration import Calibration
    from calibreport.analysis.decisions.checking import Trial

_TONES: dict[str, Tone] = {"holds": "", "broken": "bad", "unchecked": "warn"}


def guarantees(benchmark: Benchmark, options: ReportOptions) -> Table:
    columns = [
        Column(
            f"Errors under {wording.exact(risk)}",
            "The share of questions that it can answer, by keeping only the answers that reach a "
            f"confidence. With 95% certainty, at most {wording.exact(risk)} of those are wrong.",
        )
        for risk in options.risk
    ]
    runs = sorted(benchmark.scored_runs, key=lambda run: -sum(g.share for g in run.guarantees))
    title = f"Safe to answer on {benchmark.label}"
    return by_run(title, columns, runs, lambda run: map(guarantee, run.guarantees))


def guarantee(found: Guarantee) -> Cell:
    if found.threshold is None:
        needed = found.questions_needed
        return Cell("none", f"needs about {needed:,} questions" if needed else "", 0, "faint")
    detail = f"confidence ≥ {wording.exact(found.threshold)}"
    return Cell(wording.portion(found.share), detail, found.share, bar=found.share)


def recalibration(benchmark: Benchmark) -> Table:
    held_out = "Measured on questions that the correction was not fitted on."
    columns = [
        Column("Error", "The calibration error of the confidence as it is stated."),
        Column("Corrected", f"The calibration error after correction. {held_out}"),
        Column("Brier", "The Brier score of the confidence as it is stated."),
        Column("Corrected", f"The Brier score after correction. {held_out}"),
        Column("How to read it", kind="text"),
    ]
    runs = (run for run in benchmark.runs if run.map)
    return by_run(f"Corrected confidence on {benchmark.label}", columns, runs, _corrected)


def _corrected(run: Run) -> list[Cell]:
    assert run.map is not None
    metrics = CALIBRATION_ERROR, RECALIBRATED_ERROR, BRIER, RECALIBRATED_BRIER
    reading = Cell(wording.reading(run.map), tone="warn" if run.map.tells_nothing else "")
    return [*(plain(run, metric) for metric in metrics), reading]


def breaches(report: "Report | Calibration") -> Table:
    names = report.names
    columns = [
        MODEL,
        *(Column(label, kind="text") for label in ("What", "Fitted on", "Fails worst on")),
        Column("Promised"),
        Column("Found"),
        Column("Fails on", "Of the model's other benchmarks, those on which it clearly fails."),
    ]
    lines = []
    for each in report.decisions.breaches:
        if each.threshold is None:
            what = "map" if each.stated is None else f"map, near {whole(each.stated)}%"
            promised, noun = wording.chance(each.promised), "right"
        else:
            what = f"threshold of {wording.exact(each.threshold)}"
            promised, noun = f"≤ {wording.exact(each.promised)}", "wrong"
        cells = [
            Cell(names.run(each.model, each.variant)),
            *map(Cell, (what, names(each.benchmark), names(each.fails_on))),
            Cell(f"{promised} {noun}", sort=each.promised),
            Cell(f"{wording.beside(each.found, each.promised)} {noun}", sort=each.found),
            Cell(f"{each.failures:,} of {each.tried:,}", sort=each.failures),
        ]
        lines.append(Line(cells, each.model))
    return Table("What does not carry over to another benchmark", columns, lines)


def of_benchmark(benchmark: Benchmark, report: Report, every_table: bool) -> list[Table]:
    """The tables to print. A table of guarantees that holds none is left out unless asked for."""
    options, tables = report.options, []
    any_holds = any(each.share for run in benchmark.runs for each in run.guarantees)
    if every_table or (any_holds and not options.columns) or options.risk != RISKS:
        tables.append(guarantees(benchmark, options))
    if every_table:
        tables.append(recalibration(benchmark))
    own = [each for each in report.decisions.suspects if each.benchmark == benchmark.name]
    return [table for table in (*tables, suspects(own, benchmark.label)) if table.lines]


def of_calibration(found: "Calibration") -> list[Table]:
    pairs = ((guarantees(each, found.options), recalibration(each)) for each in found.benchmarks)
    return [table for table in (*chain(*pairs), breaches(found)) if table.lines]


def suspects(found: Sequence[Suspect], label: str = "", longest: int | None = None) -> Table:
    """`label` names their benchmark, and `longest` is the length at which text is cut."""
    texts = {"question": "Question", "answer": "Commonest answer", "expected": "Expected"}
    parts = [part for part in texts if any(getattr(each, part) for each in found)]
    columns = [
        Column("Id", kind="name"),
        Column("Confidently wrong", "The runs that were, of those that answered it."),
        Column("Confidence", "Their mean confidence."),
        *(Column(texts[part], kind="text") for part in parts),
    ]
    lines = [
        Line(
            [
                Cell(cut(each.id, longest or 100) or ABSENT),
                Cell(f"{each.confidently_wrong:,} of {each.runs:,}", sort=each.confidently_wrong),
                Cell(ACCURACY.format(each.confidence), sort=each.confidence),
                *(_text(each, part, longest) for part in parts),
            ]
        )
        for each in found
    ]
    return Table("Suspect questions" + f" on {label}" * bool(label), columns, lines)


def _text(suspect: Suspect, part: str, longest: int | None) -> Cell:
    text = getattr(suspect, part)
    agreement = f"{suspect.agreeing:,} runs" * (part == "answer" and suspect.agreeing > 1)
    return Cell(cut(text, longest) if longest else text, agreement)


def trials(found: Sequence["Trial"]) -> Table:
    columns = [MODEL, *(Column(label, kind="text") for label in ("Benchmark", "Outcome", "Why"))]
    lines = [
        Line(
            [
                Cell(clean(each.model + ("" if each.variant is None else f" · {each.variant}"))),
                Cell(clean(each.benchmark)),
                Cell(each.outcome, tone=_TONES[each.outcome]),
                Cell(each.text),
            ],
            each.model,
        )
        for each in found
    ]
    return Table("The saved file on fresh results", columns, lines)


def printed(tables: Sequence[Table], form: str) -> str:
    """For a terminal, unless `form` is "markdown"."""
    if form == "markdown":
        return to_markdown(part for table in tables for part in (Heading(3, table.title), table))
    return "\n\n".join(map(to_text, tables)) + "\n"

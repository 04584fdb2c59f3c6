"""What a model's own view says. The page's script lays it out when it is asked for."""

from collections.abc import Hashable, Iterator

import numpy as np
from msgspec import Struct

from calibreport.analysis.decisions.wording import exact, failure, promise, reading
from calibreport.analysis.metrics import ACCURACY, AUROC, CALIBRATION_ERROR, MEAN_CONFIDENCE
from calibreport.analysis.results import Benchmark, Report, Run
from calibreport.answers import ModelFacts
from calibreport.grouping import grouped
from calibreport.render.content import verdicts

FIGURES = (CALIBRATION_ERROR, ACCURACY, MEAN_CONFIDENCE, AUROC)
MOST_TIES = 6


class Card(Struct, frozen=True):
    """One run."""

    benchmark: str
    line: int
    """In that benchmark's leaderboard."""
    variant: str
    place: str
    figures: list[str]
    reading: str
    promises: list[tuple[str, str]]
    """Each risk, with what can be answered at it."""
    failures: list[str]
    ties: list[int] | None
    """The nearest runs that it cannot be told from, by their lines in the leaderboard."""
    further_ties: int


class Profile(Struct, frozen=True):
    facts: list[str]
    url: str | None
    sentence: str
    asides: list[str]
    cards: list[Card]


def profiles(report: Report) -> dict[str, Profile]:
    """By each model's own name."""
    series = grouped((each.model, each) for each in report.overview)
    cards, found = grouped(_cards(report)), {}
    for model, own in grouped((run.model, run) for run in report.runs).items():
        facts = report.facts(model)
        sentence, asides, _ = verdicts.of_model(report, own, series[model])
        found[model] = Profile(_facts(facts), facts.url, sentence, list(asides), cards[model])
    return found


def _facts(facts: ModelFacts) -> list[str]:
    words = [
        facts.organisation,
        f"Released {facts.released}" if facts.released else None,
        {True: "Open weights", False: "Closed weights", None: None}[facts.open],
    ]
    return list(filter(None, words))


def _cards(report: Report) -> Iterator[tuple[str, Card]]:
    """Each run's, with its model."""
    breaches = grouped(((b.model, b.benchmark, b.variant), b) for b in report.decisions.breaches)
    for benchmark in report.benchmarks:
        varied = len({run.variant for run in benchmark.runs}) > 1
        among = sum(1 for run in benchmark.runs if run.position)
        for line, (run, ties, further) in enumerate(_ties(benchmark, report.options.rank_by)):
            placed = bool(run.position) and among > 1
            card = Card(
                benchmark=run.benchmark,
                line=line,
                variant=report.names(run.variant) * varied,
                place=verdicts.place(run, among) if placed else "Not ranked" * (not run.position),
                figures=[metric.format(run.value(metric)) for metric in FIGURES],
                reading=_sentence(reading(run.map)) if run.map else "",
                promises=[(exact(each.risk), promise(each)) for each in run.guarantees],
                failures=[f"Its {failure(each, report.names)}." for each in breaches[run.name]],
                ties=ties if placed else None,
                further_ties=further,
            )
            yield run.model, card


def _ties(benchmark: Benchmark, key: str) -> Iterator[tuple[Run, list[int], int]]:
    standings = benchmark.standings[key]
    line: dict[Hashable, int] = {run.name: at for at, run in enumerate(benchmark.runs)}
    lines = np.array([line[name] for name in standings.names], dtype=np.int64)
    for at, run in enumerate(benchmark.runs):
        tied = lines[(standings.row(run) == 0) & (lines != at)] if run.position else lines[:0]
        nearest = tied[np.argsort(abs(tied - at), kind="stable")[:MOST_TIES]]
        yield run, sorted(nearest.tolist()), len(tied) - len(nearest)


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."

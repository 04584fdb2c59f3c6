"""How a comparison reads: what it could have seen, and why it may differ from the ranks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from calibreport.analysis.metrics import Metric
from calibreport.analysis.results import Comparison, Names, Run
from calibreport.analysis.standings import Standings
from calibreport.analysis.wording import listing
from calibreport.grouping import grouped


def power(pairs: Sequence[Comparison], metrics: Sequence[Metric], noun: str = "change") -> str:
    """For the metrics that showed nothing, in the least sensitive of the comparisons."""
    caught, needed, nouns = [], [], []
    for metric in metrics:
        changes = (pair.changes.get(metric.key) for pair in pairs)
        if quiet := [change for change in changes if change and change.questions_needed]:
            nouns.append(metric.noun)
            sizes = [change.detectable for change in quiet if change.detectable]
            if len(sizes) == len(quiet):
                caught.append(f"{amount(metric, max(sizes))} in {metric.noun}")
            most = max(quiet, key=lambda change: change.questions_needed or 0)
            needed.append((most.questions_needed, amount(metric, most.target or 0)))
    if not needed:
        return ""
    questions, target = max(needed)
    seen = (
        f"A {noun} of about {listing(caught, len(caught), 'or')} would very likely have shown."
        if len(caught) == len(nouns)
        else f"Even a large {noun} in {listing(nouns, joiner='or')} could hide in so few questions."
    )
    return f"{seen} Seeing one of {target} takes about {questions:,} questions."


def amount(metric: Metric, size: float) -> str:
    """
    >>> from calibreport.analysis.metrics import ACCURACY, AUROC
    >>> amount(ACCURACY, 0.0523), amount(ACCURACY, 0.01), amount(AUROC, 0.0523)
    ('5.2 points', '1 point', '0.052')
    """
    if metric.unit == "score":
        return f"{size:.2g}"
    points = f"{float(f'{100 * size:.2g}'):g}"
    return f"{points} point{'s' * (points != '1')}"


def run_on(run: Run, names: Names) -> str:
    return names.run(run.model, run.variant) + names.on(run.benchmark)


def as_whole(pair: Comparison) -> Comparison:
    """The same comparison over all of each side's answers."""
    return replace(pair, changes={**pair.changes, **pair.whole})


def gain(pair: Comparison, metric: Metric) -> int:
    """1 where the later side is clearly better, −1 where it is clearly worse, and else 0."""
    return metric.direction * pair.movement(metric)


def against_ranks(pair: Comparison, metric: Metric, standings: Mapping[str, Standings]) -> str:
    """Why the ranks come to another verdict on these two runs, if they do."""
    table, sides = standings.get(metric.key), (pair.before, pair.after)
    if not (metric.direction and metric.key in pair.changes and table) or not all(
        map(table.ranks, sides)
    ):
        return ""
    ranked = table.beats(pair.after, pair.before) - table.beats(*sides)
    if ranked == gain(pair, metric):
        return ""
    verdict = "do tell the two apart" if ranked else "do not tell the two apart"
    if ranked and gain(pair, metric):
        verdict = "put the two the other way round"
    sizes = {run.scored_questions if metric.rows == "scored" else run.questions for run in sides}
    why = (
        "they count the questions that are not shared too"
        if pair.paired and pair.questions < 0.98 * max(sizes)
        else "the gap is borderline"
    )
    return f"The ranks by {metric.noun} {verdict}: {why}."


def once_each(reasons: Iterable[tuple[str, str]], lead: str, among: int) -> Iterator[str]:
    """Each sentence that is not empty. Among several subjects, `lead` names those it is about."""
    for why, subjects in grouped(pair for pair in reasons if pair[0]).items():
        yield f"{lead} {listing(subjects)}, t{why[1:]}" if among > 1 else why

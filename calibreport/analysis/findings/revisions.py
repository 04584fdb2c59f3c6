"""What changed from a base to a head, in sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from calibreport.analysis.findings.comparisons import power, run_on
from calibreport.analysis.metrics import GATED, TESTED, Metric
from calibreport.analysis.results import Comparison, Names
from calibreport.analysis.wording import listing
from calibreport.text import counted


def signs_of(pair: Comparison, metrics: Sequence[Metric] = TESTED) -> set[int]:
    """For each real change: 1 if for the better, −1 if for the worse, 0 if neither.

    Easier questions are no gain, so only the comparison of like with like can show one.
    """
    return {
        min(metric.direction * (1 if change.change > 0 else -1), best)
        for changes, best in ((pair.changes, 1), (pair.whole, 0))
        for metric in metrics
        if (change := changes.get(metric.key)) and change.significant
    }


def summary(pairs: Sequence[Comparison], added: int, lost: int) -> Iterator[str]:
    ways = Counter(_way(pair) for pair in pairs)
    if not pairs:
        yield "The base has no run with the same model, benchmark and variant."
    elif len(ways) == 1:
        yield f"{'The run' if len(pairs) == 1 else f'All {len(pairs):,} runs'} {_way(pairs[0])}."
    else:
        counts = [f"{count:,} {way}" for way, count in ways.items()]
        yield f"Of {counted(len(pairs), 'run')}, {listing(counts, most=len(counts))}."
    renamed = (
        sum(pair.before.name != pair.after.name for pair in pairs)
        if len(pairs) + added + lost > 1
        else 0
    )
    for count, fate in (renamed, "renamed"), (added, "added"), (lost, "lost"):
        if count:
            yield f"{counted(count, 'run')} {'was' if count == 1 else 'were'} {fate}."


def _way(pair: Comparison) -> str:
    signs = signs_of(pair)
    if not pair.changes:
        return "could not be compared"
    if -1 in signs:
        return "got better in part and worse in part" if 1 in signs else "got worse"
    if signs:
        return "got better" if 1 in signs else "moved, with no clear gain or loss"
    is_same = not any(change.change for change in (*pair.changes.values(), *pair.whole.values()))
    return "stayed the same" if is_same else "showed no clear change"


def notes(pairs: Sequence[Comparison], names: Names) -> Iterator[str]:
    moved = [pair for pair in pairs if pair.has_changed]
    doubts = {
        "the shared ones show no clear change": [
            pair for pair in moved if not any(map(pair.significant, TESTED))
        ],
        "the sides cannot be matched by id": [pair for pair in moved if not pair.paired],
    }
    for why, some in doubts.items():
        if some:
            who = listing([run_on(pair.after, names) for pair in some])
            yield f"The change in {who} may come from other questions: {why}."
    if sentence := power([pair for pair in pairs if not pair.has_changed], GATED):
        yield (
            f"Where nothing clearly changed: {sentence[0].lower()}{sentence[1:]}"
            if moved
            else sentence
        )

"""The sentences that a report draws from its guarantees, its maps and their transfer."""

from collections.abc import Sequence

from msgspec.structs import replace

from calibreport.analysis.decisions import wording
from calibreport.analysis.decisions.results import Breach, Leader
from calibreport.analysis.results import Finding, Names, Run
from calibreport.analysis.wording import listing, whole
from calibreport.text import counted

_NOTABLE_GAIN = 0.03


def decision_findings(runs: Sequence[Run], leaders: Sequence[Leader]) -> list[Finding]:
    """For the runs of one benchmark, labelled for prose. `leaders` may be of any benchmarks."""
    found = (_most_answered(runs, leaders), _recalibration(runs), _no_map_helps(runs))
    return list(filter(None, found))


def transfer_finding(breaches: Sequence[Breach], names: Names) -> list[Finding]:
    if not breaches:
        return []
    worst = replace(breaches[0], failures=1)  # The other benchmarks are left to the table.
    who = names.run(worst.model, worst.variant, " with ")
    text = f"For {who}, the {wording.failure(worst, names)}"
    return [Finding("transfer", text)]


def _most_answered(runs: Sequence[Run], leaders: Sequence[Leader]) -> Finding | None:
    leader = next((each for each in leaders if each.benchmark == runs[0].benchmark), None)
    if leader is None:
        return None
    run = next(run for run in runs if (run.model, run.variant) == (leader.model, leader.variant))
    guarantee = leader.guarantee
    risk, share = wording.exact(guarantee.risk), wording.portion(guarantee.share)
    text = f"{run.label} {wording.promise(guarantee)}, with errors under {risk}"
    if leader.among > 1:
        # Its threshold allows for the choice, and may not be the table's, so it is not quoted.
        share = "at least " * (guarantee.share < 1) + share
        text = f"{run.label} can answer the most with errors under {risk}: {share} of questions"
        rivals = [
            other.label
            for other in runs
            for own in other.guarantees
            if other is not run and own.risk == guarantee.risk and own.share >= guarantee.share
        ]
        if rivals:
            who = listing(rivals) if len(rivals) <= 2 else counted(len(rivals), "other")
            text += f", though {who} may do as well"
    return Finding("most_answered", text, weight=guarantee.share - guarantee.risk)


def _recalibration(runs: Sequence[Run]) -> Finding | None:
    """The run that gains most, if its error is left clearly under what it was."""
    gains = [
        (run.calibration_error_interval[0] - run.recalibrated_error, run)
        for run in runs
        if run.map and not run.map.tells_nothing
        if run.calibration_error_interval and run.recalibrated_error is not None
    ]
    gain, run = max(gains, key=lambda pair: pair[0], default=(0.0, runs[0]))
    if gain < _NOTABLE_GAIN or run.map is None:
        return None
    errors = f"from {whole(run.calibration_error or 0)} to {whole(run.recalibrated_error or 0)}"
    text = (
        f"{run.label} can be corrected: {wording.reading(run.map)}. "
        f"On held-out questions, that cuts its calibration error {errors}"
    )
    return Finding("recalibration", text, weight=gain)


def _no_map_helps(runs: Sequence[Run]) -> Finding | None:
    useless = {run.label: run.map for run in runs if run.map and run.map.tells_nothing}
    if not useless:
        return None
    backwards = [each.backwards for each in useless.values()]
    fault = "tells next to nothing about which answers are right"
    if any(backwards):
        fault = "tells nothing or " * (not all(backwards)) + "is higher on the wrong answers"
    text = f"no map can help {listing(list(useless), joiner='or')}, whose confidence {fault}"
    return Finding("no_map_helps", text, weight=len(useless))

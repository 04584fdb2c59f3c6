"""One run from start to end: ask, grade, measure and record."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from calibreport.elicit.asking.calls import Bill, Caller, KeptReplies, Request, request_key
from calibreport.elicit.asking.models import InspectModel, ModelChoice
from calibreport.elicit.asking.store import fingerprint, open_store
from calibreport.elicit.grading.attempts import grade
from calibreport.elicit.grading.judge import grade_by_judge
from calibreport.elicit.output import Output
from calibreport.elicit.prompts import Prompt
from calibreport.elicit.questions import Question
from calibreport.elicit.rows import Recorded, measure, native_rows
from calibreport.errors import InputError


@dataclass(frozen=True)
class Experiment:
    questions: Sequence[Question]
    prompt: Prompt
    model: ModelChoice
    judge: ModelChoice | None
    attempts: int
    model_name: str
    """As the rows give it."""
    benchmark: str

    def __post_init__(self) -> None:
        if self.attempts > 1 and self.model.is_greedy:
            raise InputError(
                "--attempts needs sampling, or every attempt agrees. Drop the setting that"
                " turns it off (temperature=0, top_k=1 or do_sample=false)."
            )


@dataclass(frozen=True)
class Outcome:
    variants: dict[str, list[Recorded]]
    ungraded: Counter[str]
    """Attempts, by the reason and its remedy."""
    bills: Sequence[Bill]
    why_no_probabilities: str | None
    why_not_written: str | None
    fresh_waiting: int
    """The replies of a fresh run that has yet to succeed."""


def conduct(experiment: Experiment, path: Path, *, overwrite: bool, fresh: bool) -> Outcome:
    """Carry out the experiment, or as much of it as is not yet done, and write its rows."""
    with ExitStack() as stack:
        store = stack.enter_context(open_store(path))
        runner = stack.enter_context(asyncio.Runner())

        def connect(choice: ModelChoice) -> InspectModel:
            model = InspectModel(choice)
            stack.callback(lambda: runner.run(model.close()))
            return model

        model = connect(experiment.model)
        judge = connect(experiment.judge) if experiment.judge else None
        asked = [(q, n) for q in experiment.questions for n in range(1, experiment.attempts + 1)]
        requests = [Request(q.id, experiment.prompt.ask(q), n, bool(q.choices)) for q, n in asked]
        labels = (experiment.model_name, experiment.benchmark, experiment.prompt.name)
        origins = {
            fingerprint(labels, request_key(model, request), question.key, judge and judge.identity)
            for (question, _), request in zip(asked, requests, strict=True)
        }
        output = Output(path, store, origins, experiment.questions[0].slices, replace=overwrite)
        output.check()

        kept = KeptReplies(store, fresh=fresh)
        callers = [Caller(each, kept) for each in (model, judge) if each]
        replies = runner.run(callers[0].replies(requests, "Asking"))
        attempts = [grade(*each, reply) for each, reply in zip(asked, replies, strict=True)]
        if judge:
            attempts = runner.run(grade_by_judge(attempts, callers[1]))

        kinds = measure(attempts)
        variants = {f"{experiment.prompt.name}/{kind}": rows for kind, rows in kinds.items()}
        ungraded = Counter(str(each.grade) for each in attempts if each.correct is None)
        rows = list(native_rows(experiment.model_name, experiment.benchmark, variants))
        bills = [caller.bill for caller in callers]
        broke_down = any(bill.broke_down for bill in bills)
        failed = {question for bill in bills for question in bill.failed_questions}
        why_not: str | None = "no answer could be graded."
        if ungraded.total() < len(attempts):
            why_not = output.shortfall(rows, failed, broke_down=broke_down)
        if not why_not:
            if fresh and not broke_down:
                kept.adopt_fresh()  # First, so that no later run can put the old results back.
            output.write(rows)
        return Outcome(
            variants, ungraded, bills, model.why_no_probabilities, why_not, kept.fresh_waiting()
        )

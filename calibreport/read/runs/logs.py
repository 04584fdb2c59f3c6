"""Which of a harness's logs count."""

from collections.abc import Sequence

from calibreport.read.files import FileResult


def reconciled(results: Sequence[FileResult]) -> list[FileResult]:
    """A retried evaluation leaves two logs, and the later holds all that counts."""
    logs = sorted((each.hints.edition, n) for n, each in enumerate(results) if each.hints.edition)
    latest = {task: number for (task, _), number in logs}.values()
    replaced = FileResult(passed_over="a later log of the same task replaces it")
    return [replaced if r.hints.edition and n not in latest else r for n, r in enumerate(results)]

"""Build the site, compare it with the event's base, and write the job summary.

The outputs are `site`, `comment` (a file) and `status`, which the last step exits with.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from sides import Change, Side, is_target_event
from snapshot import UnavailableError, absolute, files

from calibreport.errors import InputError
from calibreport.read.files import JOINED_GRADES
from calibreport.shares import parse_share

BAD_INPUT, GATE_FAILED = 2, 3
SUMMARY_BYTES = 1_000_000  # GitHub drops a summary that is over 1 MiB.
COMMENT_BYTES = 65_000  # And it refuses a comment of over 65,536 characters.
FILE_OPTIONS = ("--config", "--join")

SEE_LOG = "The job's log says why."
BASE_UNREADABLE = f"The base's results could not be read. {SEE_LOG}"
NO_DATA = "There is nothing at `data`. If actions/checkout has a `path`, start `data` with it."


class BadInputError(Exception):
    """The workflow gives one of the action's inputs a value that cannot be used."""


def main() -> None:
    work = Path(tempfile.mkdtemp(prefix="calibreport-", dir=os.environ["RUNNER_TEMP"])).resolve()
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    try:
        status, summary = Job(event, work).run()
    except BadInputError as error:
        status, summary = BAD_INPUT, announce("the workflow needs mending", str(error))
    except (OSError, UnavailableError) as error:
        print(repr(error))
        status, summary = 1, announce("the results could not be read", SEE_LOG)

    outputs: dict[str, object] = {"status": status}
    if (work / "site").exists():
        outputs["site"] = work / "site"
    if "pull_request" in event:
        outputs["comment"] = work / "comment.md"
        (work / "comment.md").write_text(shortened(summary, COMMENT_BYTES), encoding="utf-8")
    append("GITHUB_STEP_SUMMARY", shortened(summary, SUMMARY_BYTES))
    append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


class Job:
    def __init__(self, event: dict[str, object], work: Path) -> None:
        self.work = work
        self.head = Side(absolute(given("data")), Path.cwd())
        self.reading, named = with_relative_paths(words("read-options"))
        self.shaping = words("report-options")
        self.limits = options("max-calibration-error", "min-accuracy")
        self.gates_regression = is_on("fail-on-regression")
        self.has_gate = self.gates_regression or bool(self.limits)
        check_shares("max-calibration-error", "min-accuracy", "tolerance")
        self.compares = self.gates_regression or bool(
            given("base") or event.keys() & {"pull_request", "merge_group"}
        )
        self.change = Change(event, self.head.data, named, work)
        self.wrong_checkout: str | None = None

    def run(self) -> tuple[int, str]:
        """The exit status and the summary."""
        if self.compares and not self.change.is_checked_out:
            try:
                self.head = self.change.copy_head()
            except UnavailableError as error:
                self.wrong_checkout = f"The checkout is not this change. {error}"
                # On other events the workflow chose what to check out, so that is still reported.
                if is_target_event():
                    return self.not_judged(self.wrong_checkout, fails=self.has_gate)
        gap = self.change.gap_in_checkout() if self.head.folder == Path.cwd() else None
        if gap and self.has_gate:
            return self.not_judged(gap, fails=True)

        status, summary = self.command("build", "-o", self.work / "site", *self.shaping)
        if status == 0 and self.compares:
            status, summary = self.compare()
        elif status == 0:
            arguments = ["--format=markdown", *self.shaping, *self.limits]
            status, summary = self.command("metrics", *arguments)
        if status not in (0, GATE_FAILED):
            reason = gap or (SEE_LOG if self.head.data.exists() else NO_DATA)
            summary = announce("the results could not be read", reason)
        return status, summary

    def compare(self) -> tuple[int, str]:
        gates = (
            self.limits + ["--fail-on-regression", *options("tolerance")] * self.gates_regression
        )
        try:
            base = self.base()
        except UnavailableError as error:
            reason = str(error)
        else:
            root = [f"--base-root={base.folder}"] * (base.folder != self.head.folder)
            arguments = ["--allow-empty-base", *root, *gates]
            status, summary = self.command("compare", *arguments, base=base.data)
            if status != BAD_INPUT:
                return status, summary
            reason = BASE_UNREADABLE
        arguments = ["--format=markdown", *self.shaping, *self.limits]
        status, figures = self.command("metrics", *arguments)
        failure, notice = self.not_judged(reason, fails=self.gates_regression)
        return status or failure, f"{notice}\n{figures}"

    def base(self) -> Side:
        if given("base"):
            return Side(absolute(given("base")), self.head.folder)
        if self.wrong_checkout:
            raise UnavailableError(self.wrong_checkout)
        data, account = self.head.data, json.loads((self.work / "site/metrics.json").read_bytes())
        read = [(data if data.is_dir() else data.parent) / s["path"] for s in account["sources"]]
        if not all(path.exists() for path in read):  # A private name is not published as it is.
            read = files(data)
        joins_grades = any(JOINED_GRADES in source["notes"] for source in account["sources"])
        return self.change.copy_base(self.head, read, self.has_results, joins_grades)

    def has_results(self, path: Path) -> bool:
        return calibreport("check", path, *self.reading, folder=self.head.folder)[0] == 0

    def command(self, name: str, *more: str | Path, base: Path | None = None) -> tuple[int, str]:
        paths = [base, self.head.data] if base else [self.head.data]
        return calibreport(name, *paths, *self.reading, *more, folder=self.head.folder)

    def not_judged(self, reason: str, *, fails: bool) -> tuple[int, str]:
        if fails:
            return GATE_FAILED, announce("the gate failed, as it could not judge", reason)
        return 0, announce("nothing was compared", reason, "warning")


def announce(heading: str, reason: str, level: str = "error") -> str:
    """Put a reason among the job's annotations, and give it as Markdown."""
    print(f"::{level}::Calibration: {heading}. {reason}", flush=True)
    return f"### Calibration: {heading}\n\n{reason}\n"


def given(name: str) -> str:
    return os.environ[f"INPUT_{name.upper().replace('-', '_')}"].strip()


def options(*names: str) -> list[str]:
    return [f"--{name}={given(name)}" for name in names if given(name)]


def words(name: str) -> list[str]:
    try:
        return shlex.split(given(name))
    except ValueError:
        raise BadInputError(f"The input `{name}` has a quote that is not closed.") from None


def is_on(name: str) -> bool:
    """A misspelt value must not switch a gate off."""
    if given(name).lower() not in ("true", "false"):
        raise BadInputError(f"The input `{name}` must be true or false.")
    return given(name).lower() == "true"


def check_shares(*names: str) -> None:
    """Or a mistyped limit would be blamed on the results."""
    for name in filter(given, names):
        try:
            parse_share(name, given(name))
        except InputError:
            raise BadInputError(f"The input `{name}` must be a share, such as 15%.") from None


def with_relative_paths(arguments: list[str]) -> tuple[list[str], list[Path]]:
    """Options whose files are found from either side's own folder, and those files."""
    result: list[str] = []
    for word in arguments:
        result += word.split("=", 1) if word.partition("=")[0] in FILE_OPTIONS else [word]
    places = [n + 1 for n, word in enumerate(result[:-1]) if word in FILE_OPTIONS]
    for place in places:
        result[place] = os.path.relpath(absolute(result[place]))
    return result, [absolute(result[place]) for place in places]


def calibreport(*arguments: str | Path, folder: Path) -> tuple[int, str]:
    # The folder may hold a stranger's files, which no process may import.
    environment = os.environ | {"PYTHONSAFEPATH": "1", "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "calibreport", *arguments]
    done = subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, encoding="utf-8"
    )
    return done.returncode, done.stdout


def shortened(summary: str, most: int) -> str:
    encoded = summary.encode()
    if len(encoded) <= most:
        return summary
    whole_lines = encoded[:most].rpartition(b"\n")[0].decode()
    return f"{whole_lines}\n\n*The rest is in the uploaded site.*\n"


def append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(text)


if __name__ == "__main__":
    main()

"""Find the two sides of a comparison: the results that an event brings, and those before it."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from snapshot import (
    NO_SUBMODULE,
    SUBMODULE,
    Repository,
    Snapshot,
    UnavailableError,
    files,
    is_pointer,
    may_be_results,
)

JOBS_OWN_COMMITS = 20
"""How far back to look for the event's commit, under those that the job may have made."""

USE_BASE = "Fetch the earlier results in a step of your own, and name them with the input `base`."
NO_BASE = f"This event has no earlier commit to compare with. {USE_BASE}"
NO_REPOSITORY = f"The results are not in a git checkout. {USE_BASE}"
NO_CHECKOUT = "`data` must be in a checkout of this repository."
NOT_COMMITTED = f"Some results are not committed, so git has no earlier ones. {USE_BASE}"
MOVED = "Results were removed elsewhere, and may be these. Move files without renaming them."
NO_GRADES = "The grades are in a joined file that the base lacks. Commit it, and keep its name."
SPARSE = "The sparse checkout leaves out some of the results. Add them to `sparse-checkout`."
POINTERS = "Results are in Git LFS. Give actions/checkout `lfs: true`."


def is_target_event() -> bool:
    return os.environ.get("GITHUB_EVENT_NAME") == "pull_request_target"


class Side(NamedTuple):
    data: Path
    folder: Path
    """Where the relative paths in options start from."""


class Change:
    """What an event does to the results at `data`. `named` are the files that options name."""

    def __init__(self, event: dict[str, Any], data: Path, named: list[Path], work: Path) -> None:
        self._event, self._data, self._named, self._work = event, data, named, work
        self._repository = Repository.holding(data)
        self._head = "HEAD"

    @property
    def is_checked_out(self) -> bool:
        """Whether the job's files are the event's. On pull_request_target they seldom are."""
        commit, repository = self._events_head(), self._repository
        if not (commit and repository):
            return not is_target_event()
        return any(commit in line for line in self._recent_commits(repository))

    def copy_head(self) -> Side:
        """The event's results, copied out of git as data, in place of the job's files."""
        if not self._repository:
            raise UnavailableError(NO_CHECKOUT)
        self._head = self._test_merge() or self._repository.fetch(self._events_head())
        snapshot = Snapshot(self._repository, self._head, self._work / "head")
        snapshot.add(self._data)
        snapshot.add_settings(self._data, self._named, may_borrow=False)
        return Side(snapshot.place(self._data), snapshot.place(Path.cwd()))

    def gap_in_checkout(self) -> str | None:
        """Why the job's files are not all of the committed results, if they are not."""
        if any(map(is_pointer, filter(may_be_results, files(self._data)))):
            return POINTERS
        if not (repository := self._repository):
            return None
        places = {path.resolve() for path in (self._data, *self._data.rglob("*"))}
        with suppress(UnavailableError):
            for line in repository.names("ls-files", "-t", "--stage", "--recurse-submodules"):
                about, name = line.split("\t", 1)
                path, (state, mode, *_) = repository.root / name, about.split()
                is_under = not places.isdisjoint([path, *path.parents]) and may_be_results(path)
                if mode == SUBMODULE and (is_under or self._data.resolve().is_relative_to(path)):
                    return NO_SUBMODULE
                if state == "S" and is_under and not path.exists():
                    return SPARSE
        return None

    def copy_base(
        self, head: Side, read: list[Path], has_results: Callable[[Path], bool], joins_grades: bool
    ) -> Side:
        """The earlier results. `read` are the files that the results of `head` came from."""
        if not (repository := self._repository):
            raise UnavailableError(NO_REPOSITORY)
        empty = self._work / "empty"
        empty.mkdir()
        commit = self._base_commit(repository)
        if not commit:
            return Side(empty, head.folder)
        snapshot = Snapshot(repository, commit, self._work / "base")
        data = self._data
        snapshot.add(data)
        if not any(map(may_be_results, files(snapshot.place(data)))):
            data = self._old_place(snapshot, head, read, has_results) or data
        if self._head == "HEAD":
            self._check_committed(repository, read, snapshot.place(data))
        borrowed = snapshot.add_settings(data, self._named, may_borrow=True)
        copy = snapshot.place(data)
        # An answer key can serve both sides, but the head's grades say nothing of the base.
        if joins_grades and all(any(map(may_be_results, each)) for each in (borrowed, files(copy))):
            raise UnavailableError(NO_GRADES)
        return Side(copy if copy.exists() else empty, snapshot.place(Path.cwd()))

    def _events_head(self) -> str:
        event = self._event
        if "pull_request" in event:
            return str(event["pull_request"]["head"]["sha"])
        if "merge_group" in event:
            return str(event["merge_group"]["head_sha"])
        return str((event.get("head_commit") or {}).get("id") or event.get("after") or "")

    def _recent_commits(self, repository: Repository) -> Iterator[list[str]]:
        """Each commit, followed by its parents."""
        options = ["--first-parent", f"--max-count={JOBS_OWN_COMMITS}"]
        for commit in (repository.ask("rev-list", *options, self._head) or "").split():
            yield [commit, *repository.parents(commit)]

    def _test_merge(self) -> str | None:
        """GitHub's trial merge of a pull request, unless it is stale or there are conflicts."""
        if self._repository and "pull_request" in self._event:
            with suppress(UnavailableError):
                number = self._event["pull_request"]["number"]
                merge = self._repository.fetch(f"refs/pull/{number}/merge")
                if self._repository.parents(merge)[1:] == [self._events_head()]:
                    return merge
        return None

    def _base_commit(self, repository: Repository) -> str | None:
        """None for a repository's first push."""
        event = self._event
        if "merge_group" in event:
            return repository.fetch(event["merge_group"]["base_sha"])
        if "pull_request" in event:
            # The trial merge may have been made on a newer commit than the event names.
            for _, *parents in self._recent_commits(repository):
                if parents[1:] == [self._events_head()]:
                    return repository.fetch(parents[0])
            tip = repository.fetch(event["pull_request"]["base"]["sha"])
        elif "before" not in event:
            raise UnavailableError(NO_BASE)
        elif event["before"].strip("0"):
            return repository.fetch(event["before"])
        else:
            default = f"refs/heads/{event['repository']['default_branch']}"
            if event["ref"] == default:
                return None
            tip = repository.fetch(default)
        # What the base branch has gained since this one left it is not this one's loss.
        return repository.ask("merge-base", tip, self._events_head()) or tip

    def _old_place(
        self, base: Snapshot, head: Side, read: list[Path], has_results: Callable[[Path], bool]
    ) -> Path | None:
        """Where the results were, if the change moved them here."""
        options = ["-r", "--name-only", "--no-renames", "--diff-filter=D", base.commit, self._head]
        names = base.repository.names("diff-tree", *options)
        removed = [base.repository.root / name for name in names if may_be_results(Path(name))]
        tails = {path.relative_to(head.data.parent).parts[head.data.is_dir() :] for path in read}
        places = {
            path.parents[len(tail) - 1] if head.data.is_dir() else path
            for path in removed
            for tail in tails
            if path.parts[-len(tail) :] == tail
        }
        if len(places) == 1 and base.add(place := places.pop()):
            return place
        if any(base.add(path) and has_results(base.place(path)) for path in removed):
            raise UnavailableError(MOVED)
        return None

    def _check_committed(self, repository: Repository, read: list[Path], base: Path) -> None:
        """A file that the job made would count as added every time, and so never be judged."""
        tracked = {
            repository.root / n for n in repository.names("ls-files", "--recurse-submodules")
        }
        for path in read:
            earlier = base / os.path.relpath(path, self._data)
            if path.resolve() not in tracked and not earlier.exists():
                print(f"Not committed: {os.path.relpath(path)!r}")
                raise UnavailableError(NOT_COMMITTED)

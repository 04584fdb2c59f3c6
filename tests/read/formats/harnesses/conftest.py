import tarfile
from pathlib import Path

import numpy as np
import pytest

collect_ignore = ["recording"]  # Its scripts import the tools.


@pytest.fixture
def recorded(tmp_path):
    """A copy of one folder of a real tool's logs, as "promptfoo/repeat"."""

    def recorded(name):
        tool, folder = name.split("/")
        with tarfile.open(Path(__file__).parent / "recorded" / f"{tool}.tar.xz") as archive:
            for member in archive:
                if member.name.startswith(f"{folder}/"):
                    path = tmp_path / member.name.replace(":", "-")
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(archive.extractfile(member).read())
        return tmp_path / folder

    return recorded


@pytest.fixture
def counts(read):
    """Each run's questions, graded answers and right answers, under its names."""

    def counts(source, **options):
        return {
            " | ".join(filter(None, run.name)): (
                len(np.unique(run.question)),
                int((run.grade >= 0).sum()),
                int((run.grade == 1).sum()),
            )
            for run in read(source, **options).runs
        }

    return counts


@pytest.fixture
def notes(read):
    def notes(source, **options):
        return " ".join(note for each in read(source, **options).sources for note in each.notes)

    return notes


@pytest.fixture
def reasons(read):
    """Why files were passed over, one reason for each."""
    return lambda source, **options: sorted(read(source, **options).passed_over.values())

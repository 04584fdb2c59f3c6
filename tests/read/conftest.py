import math

import pytest

from calibreport.answers import Wants
from calibreport.errors import InputError
from calibreport.read.load import read_answers
from calibreport.read.mapping.options import ReadOptions


@pytest.fixture
def read():
    def read(source, by=(), examples=0, **options):
        return read_answers(
            source, ReadOptions.from_keywords(**options), Wants(by, examples=examples)
        )

    return read


@pytest.fixture
def runs(read):
    """Each run's rows as (grade, confidence), under its names joined by slashes."""

    def runs(source, **options):
        return {
            "/".join(filter(None, run.name)): [
                (grade, None if math.isnan(confidence) else confidence)
                for grade, confidence in zip(
                    run.grade.tolist(), run.confidence.tolist(), strict=True
                )
            ]
            for run in read(source, **options).runs
        }

    return runs


@pytest.fixture
def rows(runs):
    """The rows of the only run."""

    def rows(source, **options):
        (only,) = runs(source, **options).values()
        return only

    return rows


@pytest.fixture
def refusal(read):
    """The message with which input is refused."""

    def refusal(source, **options):
        with pytest.raises(InputError) as caught:
            read(source, **options)
        return str(caught.value)

    return refusal


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write

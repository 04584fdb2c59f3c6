import pandas as pd
import pytest


@pytest.fixture
def table(tmp_path):
    """Write columns as CSV, or as JSONL if the name says so, and give the path."""

    def table(name="m.csv", **columns):
        path, frame = tmp_path / name, pd.DataFrame(columns)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".csv":
            frame.to_csv(path, index=False)
        else:
            frame.to_json(path, orient="records", lines=True)
        return path

    return table

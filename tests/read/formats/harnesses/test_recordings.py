import re
import tarfile
from pathlib import Path

import pytest

NOT_OURS = rb'Traceback|site-packages|"def \w+\(|https?://|"/(?:tmp|home|root|Users|usr|opt)/'


@pytest.mark.parametrize("tool", ["helm", "inspect", "lm_eval", "promptfoo"])
def test_a_recording_holds_no_source_address_or_machine_path(tool):
    with tarfile.open(Path(__file__).parent / "recorded" / f"{tool}.tar.xz") as archive:
        logs = [archive.extractfile(member).read() for member in archive]
    assert logs
    assert {found for log in logs for found in re.findall(NOT_OURS, log)} == set()

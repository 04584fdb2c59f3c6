"""Replace one file in a single step."""

import os
import shutil
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """A program that reads the file meanwhile sees all of the old one or all of the new.

    The file keeps its permissions, and a link keeps pointing at it.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".calibreport-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

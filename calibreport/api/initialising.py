"""Write the proposed mapping for a folder as its calibreport.toml."""

from pathlib import Path
from typing import Any

from calibreport.api.checking import read_for_checking
from calibreport.errors import InputError
from calibreport.read.load import PathLike
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.proposal import proposed_settings
from calibreport.read.sources.config import CONFIG_NAME
from calibreport.text import clean


def init(folder: PathLike, **reading: Any) -> Path:
    """Write how each group of like files would be read to calibreport.toml, and give its path.

    Where a file could be read in several ways, they are all written as comments.

    Args:
        folder: A folder of results that has no calibreport.toml yet.
        **reading: Reading options, which are written as settings for every file.
    """
    return write_settings(Path(folder), **reading)[0]


def write_settings(folder: Path, **keywords: Any) -> tuple[Path, int]:
    """The path written, and the number of choices that it leaves open."""
    path, options = folder / CONFIG_NAME, ReadOptions.from_keywords(**keywords)
    if not folder.is_dir():
        name = clean(str(folder))
        raise InputError(f"{name} is not a folder. Name the one that holds the results.")
    if path.exists() or options.config:
        name = clean(str(options.config or path))
        raise InputError(f"{name} is there already. Edit it, or delete it first.")
    reading = read_for_checking(folder, options)
    if reading.is_empty:
        reading.answers_or_raise()
    text, open_choices = proposed_settings(reading, folder, options)
    try:
        with path.open("x", encoding="utf-8") as settings:
            settings.write(text)
    except OSError as error:
        raise InputError(f"{clean(str(path))}: {error.strerror}.") from None
    return path, open_choices

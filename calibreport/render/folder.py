"""Put a site's files into a folder without harming what else is there."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from calibreport.analysis.wording import listing
from calibreport.errors import CalibreportError, InputError

MANIFEST = ".calibreport.json"
PAGE = "index.html"
_STAGING = ".calibreport-staging-"


def write_folder(folder: Path, texts: Mapping[str, str], *, force: bool = False) -> None:
    """Replace our own files and remove our stale ones: all of them, or none."""
    files = {name: text.encode() for name, text in texts.items()}
    if PAGE in files:
        files[PAGE] += _seal(files[PAGE])
    existed = folder.exists()
    try:
        listed = _read_manifest(folder)
        _check_clear(folder, files, listed, force=force)
        stale = [name for name in listed if name not in files and _is_ours(folder, name, listed)]
        manifest = {"format": 1, "files": {name: _digest(files[name]) for name in sorted(files)}}
        files[MANIFEST] = json.dumps(manifest, indent=1).encode() + b"\n"
        folder.mkdir(parents=True, exist_ok=True)
        for abandoned in folder.glob(f"{_STAGING}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder) as staging:
            _swap_in(folder, Path(staging), files, stale)
    except OSError as error:
        raise CalibreportError(
            f"Could not write to {folder}: {error.strerror}. Nothing there was changed."
        ) from error
    finally:
        if not existed:
            with suppress(OSError):
                folder.rmdir()  # Only succeeds if nothing was written.


def _swap_in(folder: Path, staging: Path, files: Mapping[str, bytes], stale: list[str]) -> None:
    """Write everything aside first, so that a full disk strikes before any old file has moved."""
    moves = []
    for number, name in enumerate([*stale, *files]):
        target, new = folder / name, staging / f"new-{number}"
        if target.exists() or target.is_symlink():
            moves.append((target, staging / f"old-{number}"))
        if name in files:
            new.write_bytes(files[name])
            moves.append((new, target))
    started = []
    try:
        for source, destination in moves:
            destination.parent.mkdir(exist_ok=True)
            started.append((source, destination))
            source.rename(destination)
    except BaseException:
        for source, destination in reversed(started):
            with suppress(OSError):
                destination.rename(source)
        raise


def _check_clear(
    folder: Path, files: Mapping[str, bytes], listed: Mapping[str, str], *, force: bool
) -> None:
    for parent in {folder, *((folder / name).parent for name in files)}:
        if parent.exists() and not parent.is_dir():
            raise InputError(f"{parent} is a file, where a folder is needed. Choose another -o.")
    if folders := [name for name in files if (folder / name).is_dir()]:
        raise InputError(f"{folder / folders[0]} is a folder, where a file is needed. Move it.")
    in_the_way = [
        name
        for name, content in files.items()
        if (folder / name).exists()
        and not _is_ours(folder, name, listed)
        and (folder / name).read_bytes() != content
    ]
    if in_the_way and not force:
        raise InputError(
            f"{folder} holds {listing(in_the_way)}, which calibreport did not write or which "
            "changed since. Choose another folder, or add --force to overwrite."
        )


def _read_manifest(folder: Path) -> dict[str, str]:
    """A missing or damaged manifest vouches for nothing."""
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes())["files"])
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        return {}


def _is_ours(folder: Path, name: str, listed: Mapping[str, str]) -> bool:
    path = folder / name
    if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
        return False
    content = path.read_bytes()
    if name == PAGE:
        # The page vouches for itself: git often ignores it while the manifest moves on.
        body, marker, seal = content.rpartition(b"<!-- calibreport ")
        return (marker + seal).strip() == _seal(body).strip()
    return listed.get(name) == _digest(content)


def _seal(page: bytes) -> bytes:
    return f"<!-- calibreport {_digest(page)} -->\n".encode()


def _digest(content: bytes) -> str:
    # Git may check text out with Windows line endings.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()

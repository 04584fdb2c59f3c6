"""Put files into a folder, all of them or none, without harming what else is there."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from calibreport.errors import CalibreportError, InputError

SITE_MANIFEST = ".calibreport.json"
CONVERSION_MANIFEST = ".calibreport-convert.json"

_STAGING = ".calibreport-staging-"
_SEAL = b"<!-- calibreport "

Content = Iterable[bytes]
Move = tuple[Path, Path]


def write_site(folder: Path, texts: Mapping[str, str], *, force: bool = False) -> None:
    """Replace the site that was there, stale files included."""
    files = {name: [text.encode()] for name, text in texts.items()}
    files["index.html"].append(_seal(files["index.html"][0]))
    write_files(folder, files, SITE_MANIFEST, prune=True, force=force)


def write_files(
    folder: Path, files: Mapping[str, Content], manifest: str, *, prune: bool, force: bool
) -> None:
    """A file is ours if it is as the manifest records it. Ours are replaced freely, and with
    `prune` they are removed if they are no longer wanted."""
    existed = folder.exists()
    try:
        _check_kinds(folder, files)
        listed = read_manifest(folder / manifest)
        folder.mkdir(parents=True, exist_ok=True)
        for abandoned in folder.glob(f"{_STAGING}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        # Everything is written aside first, so that a full disk strikes before anything moves.
        with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder) as scratch:
            staged = {name: Path(scratch, str(n)) for n, name in enumerate([*files, manifest])}
            digests = {name: _stage(staged[name], content) for name, content in files.items()}
            if not force:
                _check_clear(folder, digests, listed)
            record = {"format": 1, "files": digests if prune else listed | digests}
            _stage(staged[manifest], [json.dumps(record, indent=1, sort_keys=True).encode(), b"\n"])
            stale = [n for n in listed if prune and n not in files and _is_ours(folder, n, listed)]
            replaced = [folder / name for name in [*stale, *staged] if (folder / name).exists()]
            moves = [(path, Path(scratch, f"old-{n}")) for n, path in enumerate(replaced)]
            _move_all(moves + [(path, folder / name) for name, path in staged.items()])
    except OSError as error:
        raise CalibreportError(
            f"Could not write to {folder}: {error.strerror}. Nothing there was changed."
        ) from error
    finally:
        if not existed:
            with suppress(OSError):
                folder.rmdir()  # This succeeds only if nothing was written.


def read_manifest(path: Path) -> dict[str, str]:
    """Each file's digest by its relative path. A missing or damaged manifest vouches for none."""
    try:
        return dict(json.loads(path.read_bytes())["files"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return {}


def _stage(path: Path, content: Content) -> str:
    digest = hashlib.sha256()
    with path.open("wb") as file:
        for block in content:
            file.write(block)
            digest.update(_with_line_feeds(block))
    return digest.hexdigest()


def _move_all(moves: Iterable[Move]) -> None:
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


def _check_kinds(folder: Path, names: Iterable[str]) -> None:
    for path in (folder / name for name in names):
        if path.is_dir():
            raise InputError(f"{path} is a folder, where a file is needed. Move it.")
        for parent in folder, path.parent:
            if parent.exists() and not parent.is_dir():
                raise InputError(f"{parent} is a file, where a folder is needed. Move it.")


def _check_clear(folder: Path, digests: Mapping[str, str], listed: Mapping[str, str]) -> None:
    others = [
        name
        for name, digest in digests.items()
        if (folder / name).exists()
        and not _is_ours(folder, name, listed)
        and _digest(folder / name) != digest
    ]
    if others:
        more = f" and {len(others) - 1:,} more" if others[1:] else ""
        raise InputError(
            f"{folder} already holds {others[0]}{more}, which calibreport did not write or which "
            "has been edited since. Choose another folder with -o, or overwrite with --force."
        )


def _is_ours(folder: Path, name: str, listed: Mapping[str, str]) -> bool:
    path = folder / name
    if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
        return False
    if path.suffix != ".html":
        return listed.get(name) == _digest(path)
    # A page vouches for itself, because git often ignores it while the manifest moves on.
    body, marker, rest = _with_line_feeds(path.read_bytes()).rpartition(_SEAL)
    return marker + rest == _seal(body)


def _seal(page: bytes) -> bytes:
    return b"%s%s -->\n" % (_SEAL, hashlib.sha256(_with_line_feeds(page)).hexdigest().encode())


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20) + file.readline():
            digest.update(_with_line_feeds(block))
    return digest.hexdigest()


def _with_line_feeds(content: bytes) -> bytes:
    """Git may check text out with Windows line endings."""
    return content.replace(b"\r\n", b"\n")

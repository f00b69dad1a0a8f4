"""Writes a static site into a folder that may hold an earlier one, and other files that must stay.

The site's record, `metabounds-site.json`, lists each file that we wrote with a digest of its
content. A file is ours only while it still matches. Only our files are ever replaced or removed, so
a user's own files and edits are never lost. `build.py` gives the files' content.
"""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..support.errors import InputError
from ..support.wording import listed

RECORD = "metabounds-site.json"
_ELSEWHERE = "Move it away, or choose another folder. Nothing was changed."

Record = dict[str, list[str]]  # For each file that we wrote, these are the digests it may have.


def digest(content: bytes) -> str:
    """Return a short hash of the content. It ignores line endings, which Git on Windows changes."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Raise `InputError` if the folder is not writable, or one of these names is a user's file.

    A folder that does not exist yet is judged by its nearest ancestor that does.
    """
    with _refusing_os_errors(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file, and a site needs a folder.")
        tempfile.TemporaryFile(dir=nearest).close()
        record = _read_record(folder)
        taken = [name for name in names if _is_there(folder / name)]
        if foreign := [name for name in taken if not _matches_record(folder, name, record)]:
            more = f" So would {listed(foreign[1:4])}." if foreign[1:] else ""
            raise InputError(
                f"{folder / foreign[0]} was not written by this command, or has been changed "
                f"since, and the site would replace it.{more} {_ELSEWHERE}"
            )


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files, and remove those of an earlier site that are no longer needed.

    Nothing is replaced until every file is on the disk. They then move into place in the given
    order. With the pages last, each page finds its scripts even if the process is killed halfway.
    """
    with _refusing_os_errors(folder):
        new = {name: [digest(content)] for name, content in files.items()}
        # A file that already has the new content is left as it is, whoever wrote it.
        to_write = [name for name in files if not _matches_record(folder, name, new)]
        check_folder(folder, to_write)
        old = _read_record(folder)
        # The record is written twice. The first lists both the old and the new digests, so that
        # every file still counts as ours if the process is killed between two moves.
        both = {name: [*old.get(name, ()), *new.get(name, ())] for name in old | new}
        moves = [(RECORD, _record_json(both)), *((name, files[name]) for name in to_write)]
        moves.append((RECORD, _record_json(new)))
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".metabounds-", dir=folder) as staging:
            for place, (_, content) in enumerate(moves):
                Path(staging, str(place)).write_bytes(content)
            for place, (name, _) in enumerate(moves):
                Path(staging, str(place)).replace(folder / name)
        for name in old.keys() - new.keys():
            if _matches_record(folder, name, old):
                (folder / name).unlink()


@contextmanager
def _refusing_os_errors(folder: Path) -> Iterator[None]:
    """Turn an `OSError` within the block into an `InputError` that names the folder."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from None


def _is_there(path: Path) -> bool:
    """Return whether anything has this path, even a broken symbolic link."""
    return path.exists() or path.is_symlink()


def _matches_record(folder: Path, name: str, record: Record) -> bool:
    """Return whether this is a regular file in the folder, with a digest that the record lists."""
    path = folder / name
    if not path.is_file() or path.is_symlink() or folder.resolve() not in path.resolve().parents:
        return False
    return digest(path.read_bytes()) in record.get(name, ())


def _record_json(record: Record) -> bytes:
    """Return the content of the record's file."""
    return json.dumps({"version": 1, "files": record}, indent=1, sort_keys=True).encode() + b"\n"


def _read_record(folder: Path) -> Record:
    """Return the folder's record, or an empty one. Raise `InputError` if it cannot be read."""
    if not _is_there(folder / RECORD):
        return {}
    try:
        files = json.loads((folder / RECORD).read_bytes())["files"]
        return {name: list(digests) for name, digests in files.items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{folder / RECORD} is not a site's list of files. {_ELSEWHERE}") from None

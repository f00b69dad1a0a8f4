"""MNIST's images from their files: the shipped ones, or those in a user's folder.

The files are in the IDX format, which is an array of bytes behind a short header, gzipped or not.
"""

import gzip
import math
import re
import struct
import zlib
from functools import cache
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from ..learning.classification.tasks import CLASSES, SIDE, Digits, Pools
from ..support.arrays import Bytes
from ..support.assets import ASSETS
from ..support.errors import InputError

LARGEST_ARRAY = 200 * 2**20
_GZIP = b"\x1f\x8b"
_UNSIGNED_BYTES = 0x08


@cache
def shipped_pools() -> Pools:
    """Return the shipped images in their three pools.

    No seed changes this split, so the defaults could be tuned on the first pool alone.
    """
    digits = _digits(ASSETS / "mnist", "")
    return Pools(digits[:3000], digits[3000:4000], digits[4000:])


def folder_pools(folder: Path) -> Pools:
    """Return a folder's images: its training file to meta-train, and its test file in halves."""
    training, held_out = _digits(folder, "train-"), _digits(folder, "t10k-")
    if len(held_out) < 2:
        raise InputError("The t10k files must hold 2 images or more.")
    # A file may be sorted, by label or by writer.
    order = np.random.default_rng(0).permutation(len(held_out))
    return Pools(training, *(held_out[half] for half in np.array_split(order, 2)))


def _digits(folder: Path, prefix: str) -> Digits:
    """Return the images and labels in the two files whose names start with this prefix."""
    image_file = find_idx(folder, f"{prefix}images-idx3-ubyte")
    label_file = find_idx(folder, f"{prefix}labels-idx1-ubyte")
    images, labels = read_idx(image_file, 3), read_idx(label_file, 1)
    if images.shape[1:] != (SIDE, SIDE):
        found = "×".join(map(str, images.shape[1:]))
        raise InputError(f"{image_file.name} must hold images of 28×28 pixels, not {found}.")
    if len(images) != len(labels):
        raise InputError(
            f"{image_file.name} has {len(images):,} images, "
            f"but {label_file.name} has {len(labels):,} labels."
        )
    if labels.max() >= CLASSES:
        place = int(np.argmax(labels >= CLASSES))
        raise InputError(
            f"{label_file.name} must hold labels from 0 to 9, "
            f"but label {place + 1:,} is {labels[place]}."
        )
    return Digits(images, labels)


def find_idx(folder: Path, name: str) -> Path:
    """Return the file of this name, as downloads and unpackers leave it.

    It may be in any case, have `.` for `-`, end in `.gz`, or lie inside a folder of its own name.
    """
    pattern = re.compile(name.replace("-", "[-._]") + r"(\.gz)?", re.IGNORECASE)
    try:
        named = sorted(path for path in folder.iterdir() if pattern.fullmatch(path.name))
        for path in named:
            for file in sorted(path.iterdir()) if path.is_dir() else [path]:
                if pattern.fullmatch(file.name) and file.is_file():
                    return file
    except OSError as error:
        raise InputError(f"The folder cannot be read: {error.strerror}.") from None
    raise InputError(f"The folder has no file {name} or {name}.gz.")


def read_idx(path: Path, dimensions: int) -> Bytes:
    """Return the array in an IDX file, which must have this many dimensions."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(_GZIP)
            return _array(gzip.GzipFile(fileobj=file) if packed else file, dimensions)
    except InputError as error:
        raise InputError(f"{path.name} {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path.name} is a damaged or incomplete gzip file.") from None
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None


def _array(file: BufferedIOBase, dimensions: int) -> Bytes:
    """Return the array in an open file. A refusal's message is to follow the file's name."""
    magic = file.read(4)
    if len(magic) < 4 or magic[:2] != b"\0\0":
        raise InputError("is not an IDX file." if magic else "is empty.")
    if magic[2] != _UNSIGNED_BYTES:
        raise InputError(f"must hold unsigned bytes (type 0x08), not type 0x{magic[2]:02X}.")
    if magic[3] != dimensions:
        raise InputError(f"must hold a {dimensions}-D array, not a {magic[3]}-D one.")
    sizes = file.read(4 * dimensions)
    if len(sizes) < 4 * dimensions:
        raise InputError("ends inside its header.")
    shape = struct.unpack(f">{dimensions}I", sizes)
    size, written = math.prod(shape), " × ".join(f"{side:,}" for side in shape)
    if not 0 < size <= LARGEST_ARRAY:
        raise InputError(f"must hold from 1 byte to 200 MB, but its header says {written}.")
    content = file.read(size + 1)
    if len(content) != size:
        found = f"only {len(content):,}" if len(content) < size else "more"
        raise InputError(f"should hold {written} bytes by its header, but has {found}.")
    return np.frombuffer(content, np.uint8).reshape(shape)

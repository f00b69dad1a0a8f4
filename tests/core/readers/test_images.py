"""IDX files and folders of them, as they are downloaded, unpacked and damaged."""

import gzip
import struct

import numpy as np
import pytest

from metabounds.core.learning.classification.tasks import Pools
from metabounds.core.readers.images import folder_pools, read_idx
from metabounds.core.support.errors import InputError

IMAGES = np.random.default_rng(0).integers(0, 256, (10, 28, 28), np.uint8)
LABELS = np.arange(10, dtype=np.uint8)
FILES = {
    "train-images-idx3-ubyte": IMAGES[:6],
    "train-labels-idx1-ubyte": LABELS[:6],
    "t10k-images-idx3-ubyte": IMAGES[6:],
    "t10k-labels-idx1-ubyte": LABELS[6:],
}


def idx(array):
    return struct.pack(f">2x2B{array.ndim}I", 0x08, array.ndim, *array.shape) + array.tobytes()


def write_folder(folder, files=FILES, rename=str, pack=bytes):
    for name, array in files.items():
        path = folder / rename(name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(pack(idx(array)))
    return folder


def test_a_file_written_by_hand(tmp_path):
    (path := tmp_path / "x").write_bytes(bytes.fromhex("00000802 00000002 00000003 0001020304ff"))
    assert read_idx(path, 2).tolist() == [[0, 1, 2], [3, 4, 255]]


@pytest.mark.parametrize(
    ("rename", "pack"),
    [
        (str, bytes),
        (lambda name: f"{name}.gz", gzip.compress),
        (lambda name: f"{name}.gz", bytes),  # a browser unpacked it and kept the name
        (str, gzip.compress),
        (lambda name: name.replace("-idx", ".idx"), bytes),
        (lambda name: f"{name}/{name}", bytes),
        (str.upper, bytes),
    ],
)
def test_folders_as_people_have_them(tmp_path, rename, pack):
    pools = Pools.unpacked(folder_pools(write_folder(tmp_path, FILES, rename, pack)).packed())
    assert [len(pool) for pool in pools] == [6, 2, 2]
    assert sorted([*pools.adaptation.labels, *pools.test.labels]) == [6, 7, 8, 9]
    for pool in pools:
        assert np.array_equal(pool.images, IMAGES[pool.labels])
    assert pools.shared_images() == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"<html>Not found</html>", "is not an IDX file"),
        (b"\0\0\x0d\x03", "not type 0x0D"),
        (idx(LABELS), "a 3-D array, not a 1-D one"),
        (idx(IMAGES)[:9], "ends inside its header"),
        (idx(IMAGES)[:-1], "10 × 28 × 28 bytes by its header, but has only 7,839"),
        (idx(IMAGES) + b"\0", "but has more"),
        (b"\0\0\x08\x03" + b"\xff" * 12, "200 MB"),
        (idx(IMAGES[:0]), "from 1 byte"),
        (gzip.compress(idx(IMAGES))[:-3], "damaged or incomplete"),
        (idx(IMAGES[:6, :5]), "28×28 pixels, not 5×28"),
        (idx(IMAGES), "has 10 images, but train-labels-idx1-ubyte has 6 labels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, message):
    (write_folder(tmp_path) / "train-images-idx3-ubyte").write_bytes(content)
    with pytest.raises(InputError, match=f"^train-images-idx3-ubyte .*{message}"):
        folder_pools(tmp_path)


def test_bad_folders(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        folder_pools(tmp_path / "absent")
    with pytest.raises(InputError, match="no file train-images-idx3-ubyte"):
        folder_pools(tmp_path)
    with pytest.raises(InputError, match="label 3 is 10"):
        folder_pools(write_folder(tmp_path, FILES | {"t10k-labels-idx1-ubyte": LABELS[6:] + 2}))
    copied = write_folder(tmp_path, FILES | {"t10k-images-idx3-ubyte": IMAGES[3:7]})
    assert folder_pools(copied).shared_images() == 3


@pytest.mark.slow
@pytest.mark.parametrize("packed", [False, True])
def test_a_damaged_file_is_refused_or_read_exactly(tmp_path, packed):
    random, path, refused = np.random.default_rng(1), tmp_path / "x", 0
    whole = idx(IMAGES[:3, :4, :4])
    for _ in range(1000):
        content = bytearray(gzip.compress(whole, mtime=0) if packed else whole)
        for _ in range(random.integers(1, 4)):
            place, removed, added = random.integers((len(content) + 1, 3, 3))
            content[place : place + removed] = random.bytes(added)
        if random.random() < 0.1:
            del content[random.integers(len(content)) :]
        path.write_bytes(content)
        try:
            found = read_idx(path, 3)
        except InputError:
            refused += 1
        else:  # only gzip has a checksum
            assert idx(found) == (whole if packed else content)
    assert 300 < refused < 1000

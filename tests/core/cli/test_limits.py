"""Each limit is refused by name, by a process whose memory and processor time are capped."""

import os
import subprocess
import zipfile

import pytest
from support import COMMAND, ROOT

resource = pytest.importorskip("resource")
MB = 2**20


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (700 * MB, 700 * MB))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def huge(path):
    with path.open("wb") as file:
        file.truncate(4000 * MB)  # sparse, so it takes no room


def swelling_workbook(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            for _ in range(201):
                sheet.write(b" " * MB)


def text(content):
    return lambda path: path.write_text(content)


CERTIFY, SCENARIO = "certify FILE --kl-env 1", "table --scenario FILE"
CASES = {
    "a huge table": (CERTIFY, huge, "20 MB"),
    "a huge scenario": (SCENARIO, huge, "20 MB"),
    "a huge edge list": ("chromatic FILE", huge, "20 MB"),
    "a huge panel": ("regress --data FILE", huge, "20 MB"),
    "a workbook that swells": (CERTIFY, swelling_workbook, "200 MB"),
    "too many tasks": (CERTIFY, text("m,train_loss,kl\n" + "1,0,0\n" * 3_000_000), "100,000"),
    "too many vertices": (
        "chromatic FILE",
        text("".join(f"{k} {k + 1}\n" for k in range(10**6))),
        "200",
    ),
    "nested lists": (SCENARIO, text("[" * 10**7), "nested too deeply"),
    "nested values": (
        SCENARIO,
        text('{"version": 1, "probs": ' + "[" * 900 + "]" * 900 + "}"),
        "probs",
    ),
    "a long list": (
        SCENARIO,
        text('{"version": 1, "probs": [' + "1," * 5_000_000 + "1]}"),
        "1 to 100",
    ),
    "too many points": ("table --points 501", None, "500"),
    "too many listed points": ("table --sweep n=" + "1," * 500 + "1", None, "500"),
    "n": ("table --n 10001", None, "10,000"),
    "m": ("table --sweep m=1:1001", None, "1,000"),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_it_is_refused_by_name(case, tmp_path):
    line, make, limit = CASES[case]
    path = tmp_path / "input"
    if make:
        make(path)
    done = subprocess.run(
        [*COMMAND, *(str(path) if word == "FILE" else word for word in line.split())],
        cwd=ROOT, capture_output=True, text=True, preexec_fn=cap,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
    )  # fmt: skip
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    assert limit in done.stderr

"""On a real server, a plugin that hangs holds up nobody else's drag."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from support import COMMAND, server_process

PLUGIN = """
import pathlib, threading
from metabounds.core import add_bound, add_problem
def hang(name):
    pathlib.Path(__file__).with_name(f"{name}.{threading.get_ident()}").touch()
    while name == "spinning":
        pass
    threading.Event().wait()
add_bound("waits", lambda x: hang("waiting") if x.m == 7 else 0.5)
add_bound("spins", lambda x: hang("spinning") if x.m == 7 else 0.5)
add_problem("stuck", lambda rng, n, m: hang("stuck") if m == 7 else (0, 0, 0, 0))
"""


def drag(address, query, **more):
    request = {"version": 1, "page": "compare", "query": f"points=3&{query}", "moves": {}} | more
    opener = build_opener(ProxyHandler({}))
    with opener.open(f"{address}/live/frames", json.dumps(request).encode(), 40) as answer:
        return [json.loads(line) for line in answer]


@pytest.mark.slow
def test_other_drags_go_on_and_an_endless_loop_is_stopped(tmp_path):
    (tmp_path / "p.py").write_text(PLUGIN)
    command = (*COMMAND, "serve", f"--plugin={tmp_path / 'p.py'}", "--port")
    with ThreadPoolExecutor(8) as pool, server_process(command) as (address, _):
        for delta in (0.1, 0.2, 0.3):  # more than there are threads, for quick and for slow work
            pool.submit(drag, address, "bounds=waits&m=7", moves={"delta": delta})
        pool.submit(drag, address, "bounds=waits&m=7", whole=True)
        pool.submit(drag, address, "problem=stuck&m=7")
        spinning = pool.submit(drag, address, "bounds=spins&m=7", slider="delta")
        for _ in range(400):
            if {path.stem for path in tmp_path.iterdir()} >= {"waiting", "spinning", "stuck"}:
                break
            time.sleep(0.1)
        assert len(list(tmp_path.glob("waiting.*"))) >= 2
        assert "kl" in drag(address, "bounds=kl", slider="delta")[0]["curves"]
        assert "mi" in drag(address, "bounds=mi&m=3")[-1]["curves"]
        assert "waits" in drag(address, "bounds=waits&m=8")[0]["curves"]
        with pytest.raises(HTTPError) as refusal:
            spinning.result()
        assert b"The bound spins was stopped" in refusal.value.read()

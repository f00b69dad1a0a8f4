"""The dashboard opens the user's browser, here a program that notes its address."""

import sys
import time

import pytest
from support import COMMAND, fetch, serving


@pytest.mark.slow
def test_serving_opens_the_browser(tmp_path):
    noted, program = tmp_path / "address", tmp_path / "browser.py"
    program.write_text(f"import sys\nopen({str(noted)!r}, 'a').write(sys.argv[1])")
    screen = {"STREAMLIT_SERVER_HEADLESS": "false", "BROWSER": f"{sys.executable} {program} %s"}
    with serving(env=screen) as address:
        deadline = time.monotonic() + 60
        while not (noted.exists() and noted.read_text()) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert noted.read_text().rstrip("/") == address
        assert b"<html" in fetch(noted.read_text())
    noted.unlink()
    with serving((*COMMAND, "serve", "--no-browser", "--port"), env=screen):
        pass
    assert not noted.exists()

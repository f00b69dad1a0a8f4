"""The dashboard behind a real nginx that strips a prefix from each path, as JupyterHub does."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from support import free_port, server_process

from metabounds.core import Scenario

# The prefix ends with a page's name, which `st.context.url` would cut off.
PREFIX = "/user/ada/proxy/lessons"
# Like JupyterHub's proxy, this passes on the prefix without its last slash, and does not redirect.
CONFIG = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen 127.0.0.1:%(port)d;
        location = /_stcore/health { return 200; }
        location ~ ^%(prefix)s/?(.*)$ {
            proxy_pass %(server)s/$1$is_args$args;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection "upgrade";
            proxy_set_header Host $http_host;
        }
        location / { return 404; }
    }
}
"""


@contextmanager
def proxy_to(server, folder):
    """Run nginx in front of the server, and yield the proxy's address without the prefix."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not nginx:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed.")
    port = free_port()
    # `server_process` ends the command with the port, so the file is named after that.
    (folder / str(port)).write_text(CONFIG % {"port": port, "prefix": PREFIX, "server": server})
    command = (nginx, "-e", "stderr", "-p", str(folder), "-c")
    with server_process(command, port=port) as (address, _):
        yield address


def shared_link(visitor):
    """Return the link in the Share dialog, and close the dialog."""
    visitor.page.get_by_role("button", name="Share", exact=True).first.click()
    field = visitor.page.get_by_label("Link to this view")
    expect(field).not_to_have_value("")
    link = field.input_value()
    visitor.page.keyboard.press("Escape")
    return link


def test_shared_links_and_drags_stay_under_the_prefix(visit, server, tmp_path):
    with proxy_to(server, tmp_path) as proxy:
        root = f"{proxy}{PREFIX}/"
        visitor = visit("?n=7&m=5", address=root)  # A request outside `root` fails the test.
        visitor.shows(Scenario(n=7, m=5))
        link = shared_link(visitor)
        assert link == f"{root}?n=7&m=5"
        visitor.page.goto(link)
        visitor.shows(Scenario(n=7, m=5))
        with visitor.page.expect_response(f"{root}live/frames") as frames:
            visitor.slider("compare-delta").first.hover()
        assert frames.value.ok
        visitor.page.goto(f"{root}formulas?n=9")
        visitor.shows(Scenario(page="formulas", n=9))
        assert shared_link(visitor) == f"{root}formulas?n=9"
        visitor.page.close()

"""The scripts and styles that a first visit loads, each compressed once for all visitors."""

import gzip
import hashlib
import json
from importlib.metadata import version
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from metabounds.core.figures.screen.browser import chart_script, plotly_js
from metabounds.core.support.assets import asset_text
from metabounds.core.support.memo import memo

from ..streamlit_internals import bundled_files, under_base

_STYLE = asset_text("chart/chart.css") + asset_text("chart/dials.css")
_MODULE = "\n".join(
    (
        f"const STYLE = {json.dumps(_STYLE)};",
        asset_text("sync/sliders.js"),
        chart_script("live", "component"),
    )
)
PLOTLY_PATH = f"assets/plotly-{version('plotly')}.min.js"
MODULE_PATH = f"assets/metabounds-{hashlib.sha256(_MODULE.encode()).hexdigest()[:12]}.js"
# Every one of these paths changes with its content.
_FOR_EVER = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}


class Scripts:
    """Middleware, since Streamlit lets no route take the paths of its own files."""

    def __init__(self, app: ASGIApp) -> None:
        own: dict[str, Path | bytes] = {PLOTLY_PATH: plotly_js(), MODULE_PATH: _MODULE.encode()}
        self._app = app
        self._sources = {under_base(path): x for path, x in (own | bundled_files()).items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        source = self._sources.get(scope["path"]) if scope["type"] == "http" else None
        if source is None:
            return await self._app(scope, receive, send)
        zipped = "gzip" in Headers(scope=scope).get("accept-encoding", "")
        content = await run_in_threadpool(_compressed if zipped else _content, source)
        headers = _FOR_EVER | ({"Content-Encoding": "gzip"} if zipped else {})
        kind = "text/css" if scope["path"].endswith(".css") else "text/javascript"
        return await Response(content, 200, headers, kind)(scope, receive, send)


def _content(source: Path | bytes) -> bytes:
    return source.read_bytes() if isinstance(source, Path) else source


@memo(size=512)
def _compressed(source: Path | bytes) -> bytes:
    return gzip.compress(_content(source), 6)

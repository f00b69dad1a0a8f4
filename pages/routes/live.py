"""What a slider asks for during a drag, without a rerun of its page.

A request is JSON with a `page`, a link's `query`, and the `moves` that the page has yet to hear of.
With `slider`, it gets the curves at all of that slider's stops. Without, it gets one position: a
line of JSON whenever more of the figure is ready. The work stops when the browser hangs up.
"""

import base64
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qsl
from weakref import WeakValueDictionary

import anyio
import numpy as np
from anyio import to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from metabounds.core.figures.screen.spec import as_text
from metabounds.core.files.documents import parse_document
from metabounds.core.files.links import from_query
from metabounds.core.scenario import Scenario, bounds_of, is_simulated
from metabounds.core.support.arrays import Floats
from metabounds.core.support.errors import InputError
from metabounds.core.support.memo import memo
from metabounds.core.support.workload import Workload
from metabounds.core.topics.common.frames import Frames, frame_at, stages
from metabounds.core.topics.common.lookup import view_of, workload
from metabounds.core.topics.common.moves import moved, slider_frames
from metabounds.core.topics.common.shown import shown_of

from ..streamlit_internals import under_base

LIVE_PATH = "live/frames"
_LARGEST_REQUEST = 2**17  # bytes
_MOST_SECONDS = 3.0  # longer work waits for the release, where the page can ask first
# Proxies and gzip would hold the lines back until the last.
_UNBUFFERED = {"X-Accel-Buffering": "no", "Content-Encoding": "identity"}


class _Threads:
    """Limits on the threads that work at once. Slow work cannot hold up quick frames."""

    def __init__(self) -> None:
        self.quick, self.slow = anyio.CapacityLimiter(2), anyio.CapacityLimiter(1)


_SHARED = _Threads()
_PRIVATE: WeakValueDictionary[Scenario, _Threads] = WeakValueDictionary()


def _threads_for(start: Scenario) -> _Threads:
    """Return the threads for a drag that began at this scenario.

    A plugin's function may never return, and would then keep its thread for good. So a drag that
    can call one gets threads of its own, and holds up nobody else.
    """
    bounds = bounds_of(start)
    calls_bound = any(
        bounds[id].is_python for id in (*start.get("bounds", ()), start.get("bound")) if id
    )
    calls_problem = any(map(is_simulated, (start, *start.pins)))
    return _PRIVATE.setdefault(start, _Threads()) if calls_bound or calls_problem else _SHARED


def live_route() -> Route:
    """Return the route that answers the sliders' requests."""
    return Route(under_base(LIVE_PATH), _answer, methods=["POST"])


async def _answer(request: Request) -> Response:
    """Return the frames that a request asks for, or status 400 with the cause."""
    try:
        asked = await _read(request)
        start = _scenario(asked["page"], asked["query"])
        scenario = moved(start, asked["moves"])
        threads = _threads_for(start)
        if "slider" in asked:
            job = partial(_all_frames, start, asked["slider"], json.dumps(asked["moves"]))
            content = await to_thread.run_sync(job, limiter=threads.quick)
            return Response(content, media_type="application/json", headers=_UNBUFFERED)
    except (InputError, ClientDisconnect) as error:
        return PlainTextResponse(str(error), 400)
    whole = asked.get("whole") is True or not view_of(scenario).sweeps
    lines = _position(scenario, whole, threads)
    return StreamingResponse(
        _until_refused(lines), media_type="application/x-ndjson", headers=_UNBUFFERED
    )


async def _until_refused(lines: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """A user's function can fail at any position. The page says so when the slider is let go."""
    with suppress(InputError):
        async for line in lines:
            yield line


async def _read(request: Request) -> dict[str, Any]:
    content = b""
    async for piece in request.stream():
        if len(content := content + piece) > _LARGEST_REQUEST:
            raise InputError(f"A request may be at most {_LARGEST_REQUEST:,} bytes.")
    asked = parse_document(content, "request", 1)
    kinds = {"page": str, "query": str, "moves": dict}
    if not all(isinstance(asked.get(key), kind) for key, kind in kinds.items()):
        raise InputError("A request has a page and a query as text, and moves as an object.")
    if not isinstance(asked.get("slider", ""), str):
        raise InputError("slider must be a name.")
    return asked


def _scenario(page: str, query: str) -> Scenario:
    values = dict(parse_qsl(query, keep_blank_values=True))
    scenario, refusals = from_query(Scenario(page=page), values)
    if refusals:
        raise InputError(refusals[0])
    return scenario.replace(title=None, present=None, controls=None, drag=None)


async def _position(scenario: Scenario, whole: bool, threads: _Threads) -> AsyncIterator[bytes]:
    """Yield a line of JSON whenever more is ready: the curves' heights, or the `whole` figure."""

    def plan() -> list[Workload]:
        """As many of the first stages as there is time for."""
        steps = [workload(scenario)] if whole else stages(scenario)
        while Workload.of(x for step in steps for x in step.computations).seconds() > _MOST_SECONDS:
            steps.pop()
        return steps

    def frame() -> bytes:
        return _as_json(frame_at(scenario), [0]) + b"\n"

    if not whole:
        yield await to_thread.run_sync(frame, limiter=threads.quick)
    for step in await to_thread.run_sync(plan, limiter=threads.quick):
        for call in step.computations:
            if not call.is_done:
                await to_thread.run_sync(call.run, limiter=threads.slow)
        if whole:  # some figures take a second to draw
            yield (
                await to_thread.run_sync(shown_of, scenario, limiter=threads.slow)
            ).payload + b"\n"
        else:
            yield await to_thread.run_sync(frame, limiter=threads.quick)


@memo(size=128)
def _all_frames(scenario: Scenario, slider: str, moves: str) -> bytes:
    stops, frames = slider_frames(scenario, json.loads(moves), slider)
    return _as_json(frames, stops)


def _as_json(frames: Frames, stops: Sequence[float]) -> bytes:
    def packed(rows: Floats) -> str:
        """Rows that are all alike are sent once. Single precision is finer than any screen."""
        alike = np.array_equal(rows, np.broadcast_to(rows[0], rows.shape), equal_nan=True)
        clipped = np.clip(rows[:1] if alike else rows, -1e38, 1e38)
        return base64.b64encode(clipped.astype("<f4").tobytes()).decode()

    content = {
        "stops": stops,
        "x": frames.x.tolist(),
        "heights": {id: packed(rows) for id, rows in frames.heights.items()},
        "across": {id: packed(rows) for id, rows in frames.across.items()},
        "floors": None if frames.floors is None else packed(frames.floors),
        "labels": [{id: as_text(text) for id, text in row.items()} for row in frames.labels],
    }
    return json.dumps(content).encode()

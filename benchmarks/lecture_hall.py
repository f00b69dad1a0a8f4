"""A class on one server, over loopback. The visitors run in this process, on the same machine."""

import asyncio
import json
import random
import time
import urllib.request
from contextlib import AsyncExitStack
from pathlib import Path

import numpy as np
from serving import DEFAULTS, THREE_PINS, options, spread, versions

DELTAS = ("0.1", "0.02", "0.01", "0.001", "0.2")
PAUSE, MOVES = 2, 6
HEAVY = f"sweep=delta&points=500&drag=delta&{THREE_PINS}"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


async def touch(address, query, slider="delta"):
    """Fetch the frames of a drag. A browser would do so only once for each setting."""
    asked = {"version": 1, "page": "compare", "query": query, "moves": {}, "slider": slider}
    url, content = f"{address}/live/frames", json.dumps(asked).encode()
    await asyncio.to_thread(lambda: DIRECT.open(url, content).read())


async def move(address, visitor, delta):
    """Return the seconds from touching δ's slider until the line under the figure has followed."""
    before, started = visitor.query, time.perf_counter()
    await touch(address, "")
    await visitor.choose("compare-delta", delta)
    assert visitor.query != before and any("true loss is" in text for text in visitor.texts)
    assert not visitor.errors
    return time.perf_counter() - started


def cpu_seconds(server):
    """Return the processor time that the server's process has used so far."""
    user, system = Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / 100


async def server_time(version, address, server, deltas):
    """Return the server's mean milliseconds of processor time for a move to each of these δ."""
    async with version.visitor.at(address, query=DEFAULTS) as visitor:
        before = cpu_seconds(server)
        for delta in deltas:
            await move(address, visitor, delta)
        return 1000 * (cpu_seconds(server) - before) / len(deltas)


async def lecture(version, address, size):
    """Return the median seconds of a move, while this many visitors keep moving δ."""

    async def moving(visitor, seed):
        times = []
        await asyncio.sleep(PAUSE * random.Random(seed).random())
        for turn in range(MOVES):
            await asyncio.sleep(max(0, PAUSE - times[-1]) if times else 0)
            times.append(await move(address, visitor, DELTAS[(seed + turn) % 5]))
        return times

    async with AsyncExitStack() as stack:
        arrivals = (version.visitor.at(address, query=DEFAULTS) for _ in range(size))
        visitors = [await stack.enter_async_context(arrival) for arrival in arrivals]
        return np.median(await asyncio.gather(*map(moving, visitors, range(size))))


async def opening(version, address, query, size, slider="delta"):
    """Return the seconds until this many visitors have opened a link together, and can drag."""

    async def one():
        async with version.visitor.at(address, query=query) as visitor:
            assert not visitor.errors
            await touch(address, query, slider)

    started = time.perf_counter()
    await asyncio.gather(*(one() for _ in range(size)))
    return time.perf_counter() - started


async def beside_a_heavy_link(version, address):
    """Return the seconds that a heavy link takes, and another visitor's slowest move meanwhile."""
    async with version.visitor.at(address, query=DEFAULTS) as visitor:
        heavy, times = asyncio.create_task(opening(version, address, HEAVY, 1, "c1")), []
        while not heavy.done():
            times.append(await move(address, visitor, DELTAS[len(times) % 5]))
        return heavy.result(), max(times)


async def measure(version, address, server, chosen):
    """Print one version's times, as far as the `chosen` options ask for them."""
    await server_time(version, address, server, DELTAS)
    stop = await server_time(version, address, server, DELTAS * 20)
    print(f"  Server time for a move, drag included: {stop:.0f} ms (target: 15 ms)")
    if not chosen.headline:
        typed = await server_time(version, address, server, [f"0.03{k}7" for k in range(100)])
        print(f"  The same for a value that nobody has chosen yet: {typed:.0f} ms")
        seconds = await opening(version, address, f"drag=delta&{THREE_PINS}", 30)
        print(f"  30 open one link with a slider and three pins: {seconds:.1f} s (target: 3 s)")
        seconds, slowest = await beside_a_heavy_link(version, address)
        print(f"  500 points and three pins: {seconds:.1f} s; others wait up to {slowest:.2f} s")
    medians = [await lecture(version, address, 100) for _ in range(chosen.runs)]
    print(f"  100 move δ every {PAUSE} s: median {spread(medians)} (target: 0.3 s)", flush=True)
    print(f"  300 do the same: median {await lecture(version, address, 300):.2f} s (one run)")


if __name__ == "__main__":
    chosen = options(runs=5)
    with versions() as both:
        for version in both:
            print(version.name, flush=True)
            with version.serving() as (address, server):
                asyncio.run(measure(version, address, server, chosen))

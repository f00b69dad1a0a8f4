"""A class on one server, over loopback. The visitors run in this process, on the same machine."""

import asyncio
import random
import time
from contextlib import AsyncExitStack

import numpy as np
from serving import WireVisitor, serving

CLASS, MOVES = 30, 10
STOPS = {
    "compare-delta": ("0.1", "0.02", "0.01", "0.001", "0.2"),
    "compare-c1": ("1.2", "1.7", "2", "3", "5"),
}


async def timed(visitor, key, label):
    before, started = visitor.query, time.perf_counter()
    await visitor.choose(key, label)
    seconds = time.perf_counter() - started
    if visitor.query == before or not any("the true loss is" in text for text in visitor.texts):
        visitor.errors.append(f"no answer to {key} = {label}")
    return seconds


async def moving(visitor, seed):
    """δ or C₁, every two seconds."""
    rng, times = random.Random(seed), []
    await asyncio.sleep(2 * rng.random())
    for move in range(MOVES):
        key = list(STOPS)[move % 2]
        times.append(await timed(visitor, key, STOPS[key][(seed + move // 2) % 5]))
        await asyncio.sleep(max(0, 2 - times[-1]))
    return times


async def lecture(address, size, preset):
    async with AsyncExitStack() as stack:
        visitors = [await stack.enter_async_context(WireVisitor.at(address)) for _ in range(size)]
        moves = await asyncio.gather(*map(moving, visitors, range(size)))
        rush = await asyncio.gather(*(timed(v, "compare-preset", preset) for v in visitors))
        return np.median(moves), np.quantile(rush, 0.95), sum(len(v.errors) for v in visitors)


def main():
    with serving() as address:
        alone = asyncio.run(lecture(address, 1, "Near-identical tasks"))
        median, rush, errors = asyncio.run(lecture(address, CLASS, "Two opposite tasks"))
        print(
            f"{CLASS} visitors moving δ or C₁: median {1000 * median:.0f} ms (target: 150 ms; one "
            f"alone: {1000 * alone[0]:.0f} ms)"
        )
        print(
            f"All moving to an uncached environment: 95% under {rush:.2f} s (target: 2 s; one "
            f"alone: {alone[1]:.2f} s)"
        )
        print(f"Errors: {errors + alone[2]} (target: 0)")


if __name__ == "__main__":
    main()

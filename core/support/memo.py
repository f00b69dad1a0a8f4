"""A bounded, thread-safe cache that computes each value once for simultaneous requests.

A computation can also `record` facts about itself, such as the inputs that a user's bound read.
The cache keeps them with the value, so `recording` finds the same facts on a hit as on a miss.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Lock
from typing import Generic, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
_facts: ContextVar[set[Hashable] | None] = ContextVar("facts", default=None)


def record(facts: Iterable[Hashable]) -> None:
    """Add these facts to the `recording` that is under way, if there is one."""
    if (collected := _facts.get()) is not None:
        collected.update(facts)


@contextmanager
def recording() -> Iterator[set[Hashable]]:
    """Yield a set that collects every fact which is recorded inside the block."""
    collected: set[Hashable] = set()
    token = _facts.set(collected)
    try:
        yield collected
    finally:
        _facts.reset(token)
        record(collected)


@dataclass
class _Slot(Generic[T]):
    """The cache's entry for one set of arguments.

    Attributes:
        lock: Held while the value is computed, so that other callers wait for it.
        result: The value inside a tuple, since it may itself be None, or None until it is computed.
        facts: The facts that were recorded while it was computed.
    """

    lock: Lock = field(default_factory=Lock)
    result: tuple[T] | None = None
    facts: tuple[Hashable, ...] = ()


class Memo(Generic[P, T]):
    """A function with a cache of its `size` most recently used results.

    Unlike with `functools.lru_cache`, a second caller with the same arguments waits for the first
    one's result and does not compute it again. `computed` counts the calls that missed the cache.
    """

    def __init__(self, function: Callable[P, T], size: int) -> None:
        self._function = function
        self._size = size
        self._slots: OrderedDict[Hashable, _Slot[T]] = OrderedDict()
        self._lock = Lock()
        self.computed = 0
        self.__doc__ = function.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (args, tuple(kwargs.items()))
        with self._lock:
            slot = self._slots.get(key)
            if slot is None:
                slot = self._slots[key] = _Slot()
                if len(self._slots) > self._size:
                    self._slots.popitem(last=False)
            self._slots.move_to_end(key)
        with slot.lock:
            if slot.result is None:
                with recording() as facts:
                    slot.result = (self._function(*args, **kwargs),)
                slot.facts = tuple(facts)
                self.computed += 1
            record(slot.facts)
            return slot.result[0]

    def holds(self, *args: P.args, **kwargs: P.kwargs) -> bool:
        """Return whether the result for these arguments is ready in the cache."""
        slot = self._slots.get((args, tuple(kwargs.items())))
        return slot is not None and slot.result is not None

    def clear(self) -> None:
        with self._lock:
            self._slots.clear()


_clearers: list[Callable[[], None]] = []


def memo(size: int) -> Callable[[Callable[P, T]], Memo[P, T]]:
    """Return a decorator that caches a function's `size` most recently used results."""

    def decorate(function: Callable[P, T]) -> Memo[P, T]:
        cached = Memo(function, size)
        _clearers.append(cached.clear)
        return cached

    return decorate


def clear_caches() -> None:
    """Empty the cache of every function that `memo` has decorated."""
    for clear in _clearers:
        clear()

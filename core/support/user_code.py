"""Calling a function that a user wrote, for a bound or for a problem.

Such a function may raise, call `sys.exit`, print, or never return. Every call goes through
`call_user`, which turns the first two into one kind of error. A command also asks for prints to
be diverted, and the dashboard for calls that hang to be stopped. In a user's own Python program
neither happens.
"""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from functools import cache
from typing import Any

from .errors import InputError, failure_in

_diverting = threading.Event()
_deadlines: dict[int, tuple[float, float]] = {}  # by thread: the call's start, and its allowance
_deadlines_lock = threading.Lock()


class UserCodeError(InputError):
    """A user's function failed at some setting.

    `is_fatal` means that no result may rest on the function's other settings either, because it
    tried to end the program, hung, or is random.
    """

    def __init__(self, message: str, is_fatal: bool = False) -> None:
        super().__init__(message)
        self.is_fatal = is_fatal


class _Overdue(BaseException):
    """Raised inside a call that has hung. A user's `except Exception` does not catch it."""


class UserFailure(Exception):
    """A failure of a user's function. Its text, such as "raised KeyError…", follows the name."""

    def __init__(self, error: BaseException, seconds: float) -> None:
        self.error, self._seconds = error, seconds
        self.is_fatal = not isinstance(error, Exception)

    def __str__(self) -> str:
        if isinstance(self.error, _Overdue):
            return f"was stopped, since one call of it took more than {self._seconds:g} s."
        return failure_in(self.error)


def call_user(seconds: float, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Return the function's result, or raise `UserFailure`. Only Ctrl-C passes through unchanged.

    `seconds` is the longest that the call may take once `stop_hung_calls` has been called.
    """
    thread = threading.get_ident()
    try:
        try:
            _deadlines[thread] = time.monotonic(), seconds
            with redirect_stdout(sys.stderr) if _diverting.is_set() else nullcontext():
                return function(*args, **kwargs)
        finally:
            with _deadlines_lock:
                _deadlines.pop(thread, None)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise UserFailure(error, seconds) from error


def divert_prints() -> None:
    """From now on, send whatever users' functions print to standard error."""
    _diverting.set()


@cache
def stop_hung_calls() -> None:
    """From now on, interrupt each call of a user's function that outlasts its allowance.

    An endless loop would otherwise take a share of the interpreter from every visitor for good.
    A call that waits inside compiled code, as `time.sleep` does, ends only when that code returns.
    """
    threading.Thread(target=_watch, name="metabounds watchdog", daemon=True).start()


def _watch() -> None:
    """Look for overdue calls twice a second, and raise `_Overdue` in their threads."""
    while True:
        time.sleep(0.5)
        with _deadlines_lock:  # so that the thread is still inside `call_user`
            for thread, (started, seconds) in _deadlines.copy().items():
                if time.monotonic() - started > seconds:
                    del _deadlines[thread]
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(_Overdue)
                    )

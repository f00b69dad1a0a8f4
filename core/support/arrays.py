"""Array types shared by the whole core, and an array that can only be used entry by entry.

A user's bound is far quicker to evaluate on a whole array than point by point, but that is right
only if its code never mixes the entries. Passing it `Sealed` arrays shows whether it does.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn, TypeVar, cast

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

Booleans = NDArray[np.bool_]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Complexes = NDArray[np.complex128]
Bytes = NDArray[np.uint8]
F = TypeVar("F", bound=Callable[..., Any])

# NumPy's functions that are no ufuncs, but treat each entry by itself all the same.
_ELEMENTWISE = (np.clip, np.nan_to_num, np.zeros_like, np.ones_like, np.full_like)


class Sealed(NDArrayOperatorsMixin):
    """An array that allows only the operations in which no entry can affect another.

    Arithmetic, comparisons, ufuncs and `np.where` give another `Sealed`. Anything else, such as a
    sum, an index, an `if` or a look at the shape, raises TypeError and adds an item to `breaches`.
    So a result that was reached with `breaches` still empty is the same as if each entry had been
    computed alone, even if the code caught the error.
    """

    def __init__(self, contents: Any, breaches: list[None]) -> None:
        self.contents = contents
        self._breaches = breaches

    def apply(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> "Sealed":
        """Return the result of an elementwise function of sealed arrays and single numbers."""

        def opened(x: Any) -> Any:
            if isinstance(x, Sealed):
                return x.contents
            return self._refuse() if np.ndim(x) else x

        result = function(*map(opened, args), **{name: opened(x) for name, x in kwargs.items()})
        return Sealed(result, self._breaches)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> "Sealed":
        if method != "__call__" or ufunc.signature or ufunc.nout != 1 or kwargs:
            self._refuse()
        return self.apply(ufunc, *args)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> "Sealed":
        is_choice = function is np.where and len(args) == 3
        if not (is_choice or function in _ELEMENTWISE) or kwargs.keys() & {"out", "shape", "copy"}:
            self._refuse()
        return self.apply(function, *args, **kwargs)

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        """Record a breach, and raise a TypeError for an operation that could mix the entries."""
        self._breaches.append(None)
        raise TypeError("This operation could mix the array's entries.")

    __array__ = __bool__ = __float__ = __int__ = __index__ = __len__ = __iter__ = _refuse
    __getitem__ = __setitem__ = __getattr__ = __hash__ = __repr__ = __round__ = _refuse
    # `a += b` gives a new array, as it gives a new number. The mixin would change `a` in place.
    __iadd__, __isub__ = NDArrayOperatorsMixin.__add__, NDArrayOperatorsMixin.__sub__
    __imul__, __itruediv__ = NDArrayOperatorsMixin.__mul__, NDArrayOperatorsMixin.__truediv__


def elementwise(function: F) -> F:
    """Return the function, able to take `Sealed` arrays. It must treat each entry by itself."""

    @wraps(function)
    def accepting(*args: Any, **kwargs: Any) -> Any:
        for argument in (*args, *kwargs.values()):
            if isinstance(argument, Sealed):
                return argument.apply(function, *args, **kwargs)
        return function(*args, **kwargs)

    return cast(F, accepting)

"""Calls into the Go code in internal/capi. ctypes releases the GIL around each."""
import builtins
import ctypes
import functools
import json
import os
from pathlib import Path
from typing import Any, Sequence

from numpy.typing import NDArray


class _Array(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("dtype", ctypes.c_char_p),
        ("dimensions", ctypes.c_int64),
        ("shape", ctypes.c_int64 * 3),
    ]


def describe(arrays: Sequence[NDArray[Any]]) -> Any:
    """Describes C-contiguous arrays, which the caller must keep alive."""
    described = [_Array(a.ctypes.data, a.dtype.str.encode(), a.ndim, a.shape[:3]) for a in arrays]
    return (_Array * len(described))(*described)


@functools.cache
def _load() -> tuple[ctypes.CDLL, int]:
    # Not at import, so that a program may import the package and then fork its workers.
    return ctypes.CDLL(str(Path(__file__).with_name("libbgsplit.so"))), os.getpid()


def usable() -> bool:
    """Go's threads do not survive a fork, so a call after one could hang."""
    return _load()[1] == os.getpid()


@functools.cache
def _function(name: str) -> Any:
    function = getattr(_load()[0], "bgsplit_" + name)
    function.restype = ctypes.c_void_p
    return function


def _take(text: int | None) -> str:
    copy = ctypes.string_at(text or 0).decode(errors="replace")
    _function("free")(ctypes.c_void_p(text))
    return copy


def call(name: str, *arguments: Any) -> None:
    """Calls a function, and raises the exception that it names, if any."""
    if not usable():
        raise RuntimeError("bgsplit was used before this process was forked: start workers with 'spawn'")
    if failure := _function(name)(*arguments):
        exception, _, message = _take(failure).partition(":")
        raise getattr(builtins, exception)(message)


def ask(name: str, *arguments: Any) -> Any:
    """Calls a function whose last argument receives JSON."""
    reply = ctypes.c_void_p()
    call(name, *arguments, ctypes.byref(reply))
    return json.loads(_take(reply.value))


def keywords(**options: Any) -> bytes:
    """Encodes options. None is JSON's null, which leaves the default."""
    return json.dumps(options, default=lambda number: number.item()).encode()

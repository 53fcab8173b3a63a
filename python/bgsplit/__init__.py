"""Background subtraction and robust PCA.

    subtractor = bgsplit.Subtractor()
    mask = subtractor.apply(frame)
"""
import ctypes
import math
import os
import sys
import warnings
import weakref
from typing import Iterable, Literal, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import ask, call, describe, keywords, usable

__all__ = ["Change", "Object", "Subtractor", "decompose"]

Picture = NDArray[np.uint8]
Change = Literal["", "covered", "blinded", "signal-lost", "cut", "moving"]


class Object(NamedTuple):
    """One connected part of a mask: its box and its area, in pixels."""

    left: int
    top: int
    width: int
    height: int
    area: int


def _delete(handle: ctypes.c_size_t) -> None:
    if usable():
        call("delete", handle)


class Subtractor:
    """Follows one video, in place of OpenCV's BackgroundSubtractorMOG2.

    Frames are uint8 arrays: grey, BGR or BGRA. The options are those of
    `bgsplit run`, and None is the default; absorb_after is in seconds.
    """

    def __init__(
        self,
        *,
        fps: float | None = None,
        sensitivity: float | None = None,
        absorb_after: float | None = None,
        align: str | None = None,
        scale: float | None = None,
        window: int | None = None,
        freeze: bool = False,
        method: str | None = None,
        rank: int | None = None,
        threads: int | None = None,
    ) -> None:
        options = keywords(
            fps=fps, sensitivity=sensitivity, align=align, scale=scale, window=window, freeze=freeze,
            absorb_after=sys.float_info.max if absorb_after == math.inf else absorb_after,  # JSON has no infinity
            method=method, rank=rank, threads=threads,
        )
        self._handle = ctypes.c_size_t()
        call("new", options, ctypes.byref(self._handle))
        weakref.finalize(self, _delete, self._handle)

    def apply(
        self, image: Picture, fgmask: Picture | None = None, learningRate: float = -1, *, time: float = math.nan
    ) -> Picture:
        """Returns the frame's mask, 255 on objects and 0 elsewhere, and learns from the frame.

        A learningRate of 0 learns nothing, and 1 starts afresh; any other learns as
        usual. The time is in seconds, by default 1/fps after the frame before.
        """
        mask = self._apply([image], learningRate, time)[0]
        if fgmask is not None and fgmask.shape == mask.shape:
            fgmask[...] = mask
        return mask

    def apply_all(self, images: Iterable[Picture]) -> list[Picture]:
        """Is apply for several frames, which the cores share out. A multiple of 8 is quickest."""
        return self._apply(images, -1, math.nan)

    def _apply(self, images: Iterable[Picture], rate: float, time: float) -> list[Picture]:
        frames = [np.asarray(image, order="C") for image in images]
        masks = [np.empty(frame.shape[:2], np.uint8) for frame in frames]
        count = ctypes.c_int64(len(frames))
        call("apply", self._handle, describe(frames), describe(masks), count, *map(ctypes.c_double, (rate, time)))
        return masks

    def prime(self, images: Iterable[Picture]) -> None:
        """Learns the background from a few seconds of frames, in place of all that was known."""
        frames = [np.asarray(image, order="C") for image in images]
        call("prime", self._handle, describe(frames), ctypes.c_int64(len(frames)))

    def getBackgroundImage(self) -> Picture:
        """Returns the last frame's background: grey if the frame was, and BGR otherwise."""
        return self._draw("background", ask("shape", self._handle))

    def confidence(self) -> Picture:
        """Returns how likely each pixel of the last frame is to be an object, from 0 to 255."""
        return self._draw("confidence", ask("shape", self._handle)[:2])

    def _draw(self, name: str, shape: list[int]) -> Picture:
        picture = np.empty(shape, np.uint8)
        call(name, self._handle, describe([picture]))
        return picture

    def objects(self) -> list[Object]:
        """Returns the connected parts of the last mask."""
        return [Object(*row) for row in ask("objects", self._handle)]

    def change(self) -> Change:
        """Returns what has happened to the view in the last frame, or "" if it is as usual."""
        kind: Change = ask("change", self._handle)
        return kind

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes what has been learned as a model file."""
        call("save", self._handle, os.fsencode(path))

    def load(self, path: str | os.PathLike[str]) -> None:
        """Reads a model file, and goes on where that was saved."""
        call("load", self._handle, os.fsencode(path))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Subtractor cannot be copied or pickled: use save and load")


def decompose(
    M: ArrayLike,
    *,
    method: str | None = None,
    penalty: str | None = None,
    penalty_param: float | None = None,
    lambda_: float | None = None,
    rank: int | None = None,
    max_rank: int | None = None,
    tol: float | None = None,
    max_iter: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Splits a matrix, or frames x height x width, into a low-rank L and a sparse S.

    NaN marks an unknown entry. The options are those of `bgsplit decompose`.
    A solve that does not converge gives a RuntimeWarning.
    """
    matrix = np.asarray(M, np.float64, order="C")
    low_rank, sparse = np.empty_like(matrix), np.empty_like(matrix)
    options = keywords(
        method=method, penalty=penalty, penalty_param=penalty_param, lambda_=lambda_, rank=rank,
        max_rank=max_rank, tol=tol, max_iter=max_iter, seed=seed, threads=threads,
    )
    if warning := ask("decompose", options, describe([matrix]), describe([low_rank]), describe([sparse])):
        warnings.warn(warning, RuntimeWarning, stacklevel=2)
    return low_rank, sparse

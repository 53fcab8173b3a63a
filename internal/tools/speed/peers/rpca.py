"""usage: rpca.py pcp|altproj|gd M.npy L.npy TOL RANK MAX_ITER
       rpca.py objective M.npy L.npy

The peers of `bgsplit decompose`, for a tall matrix: in float32, in place, and with
no SVD of the whole. They print what it prints. `objective` prints PCP's objective.
"""
import itertools
import json
import math
import sys
import time
from typing import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
# A solver yields for ever: L as two factors, and the norm of M - L - S.
Steps = Iterator[tuple[Matrix, Matrix, float]]


def length(a: Matrix) -> float:
    return math.sqrt(np.vdot(a, a))


def right_svd(a: Matrix) -> tuple[Matrix, Matrix]:
    """The singular values of a, falling, and its right singular vectors as rows."""
    gram = np.linalg.eigh(np.dot(a.T, a).astype(np.float64))
    return np.sqrt(gram[0][::-1].clip(0)).astype(np.float32), gram[1].T[::-1].astype(np.float32)


def pcp(m: Matrix, _rank: int) -> Steps:
    """Inexact ALM (Lin, Chen and Ma, 2010), with tau = 1/mu and the multiplier as z = tau Y."""
    lam, growth, sigma1 = 1 / math.sqrt(len(m)), 1.5, float(right_svd(m)[0][0])
    tau = sigma1 / 1.25
    z = m * (tau / max(sigma1, max(float(m.max()), -float(m.min())) / lam))
    low, work = np.zeros_like(m), np.empty_like(m)
    while True:
        np.add(m, z, out=work)
        work -= low
        work.clip(-lam * tau, lam * tau, out=work)
        work += low  # M - S + z, since x - soft(x) = clip(x)
        sigma, right = right_svd(work)
        rank = int((sigma > tau).sum())
        right = right[:rank]
        left = np.dot(work, right.T * (1 - tau / sigma[:rank]))
        np.dot(left, right, out=low)
        work -= low  # the next z
        z -= work
        yield left, right, length(z)
        work *= 1 / growth
        z, work, tau = work, z, tau / growth


def altproj(m: Matrix, rank: int) -> Steps:
    """AltProj (Netrapalli et al., 2014), with a round of subspace iteration for each SVD."""
    sigma, right = (part[:rank + 1] for part in right_svd(m))
    beta, k, age = 1 / math.sqrt(m.size), 1, 0
    clean, low, size, keep = m.copy(), np.empty_like(m), np.empty_like(m), np.empty(m.shape, np.bool_)
    while True:
        image = np.dot(clean, right.T)
        scale, turn = right_svd(image)
        basis = np.dot(image, turn.T / scale)
        mix, sigma, right = np.linalg.svd(np.dot(basis.T, clean), full_matrices=False)
        left, fading = np.dot(basis, mix[:, :k] * sigma[:k]), 0.7 ** age * float(sigma[k - 1])
        np.dot(left, right[:k], out=low)
        np.subtract(m, low, out=clean)
        np.less_equal(np.abs(clean, out=size), beta * (float(sigma[k]) + fading), out=keep)
        clean *= keep
        yield left, right[:k], length(clean)
        clean += low
        k, age = (k + 1, 0) if k < rank and fading < 4 * sigma[k] else (k, age + 1)


def gd(m: Matrix, rank: int) -> Steps:
    """RPCA-GD (Yi, Park, Chen and Caramanis, 2016). A column's quantile comes from a sample."""
    error, size, kept = m.copy(), np.empty_like(m), 0.8

    def drop_outliers() -> None:
        np.abs(error, out=size)
        columns = np.quantile(size[::max(len(m) // 2000, 1)], kept, axis=0, method="lower")
        place = int(kept * m.shape[1])
        rows = np.partition(size, place, axis=1)[:, place, np.newaxis]
        np.multiply(error, size < np.maximum(rows, columns), out=error)

    drop_outliers()
    sigma, right = (part[:rank] for part in right_svd(error))
    eta = 0.5 / float(sigma[0])
    left, right = np.dot(error, right.T / np.sqrt(sigma)), right * np.sqrt(sigma)[:, np.newaxis]
    while True:
        np.subtract(m, np.dot(left, right, out=error), out=error)
        drop_outliers()
        yield left, right, length(error)
        skew = (np.dot(left.T, left) - np.dot(right, right.T)) / 16
        for_left = np.dot(error, right.T) - np.dot(left, skew)
        right = right + eta * (np.dot(left.T, error) + np.dot(skew, right))
        left = left + eta * for_left


SOLVERS: dict[str, Callable[[Matrix, int], Steps]] = {"pcp": pcp, "altproj": altproj, "gd": gd}


def solve(method: str, m: Matrix, tol: float, rank: int, limit: int) -> Matrix:
    began, whole = time.perf_counter(), length(m)
    for count, (left, right, rest) in enumerate(itertools.islice(SOLVERS[method](m, rank), limit), start=1):
        if rest <= tol * whole:
            break
    print(json.dumps({"seconds": time.perf_counter() - began, "iterations": count, "residual": rest / whole}))
    return left @ right


def objective(m: Matrix, low: NDArray[np.float64]) -> float:
    nuclear = np.sqrt(np.linalg.eigvalsh(low.T @ low).clip(0)).sum()
    low -= m
    return float(nuclear + np.abs(low, out=low).sum() / math.sqrt(len(m)))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["objective", m_file, l_file]:
            print(f"{objective(np.load(m_file), np.load(l_file).astype(np.float64, copy=False)):.1f}")
        case [method, m_file, l_file, tol, rank, limit]:
            np.save(l_file, solve(method, np.load(m_file), float(tol), int(rank), int(limit)))
        case _:
            sys.exit(__doc__)

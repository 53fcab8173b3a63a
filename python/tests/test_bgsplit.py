"""The installed wheel, as a program would use it."""
import copy
import math
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

import bgsplit
from bgsplit import Picture


def film(seed: int, frames: int = 70) -> tuple[Picture, list[Picture], list[NDArray[np.bool_]]]:
    """A scene of tiles, its frames with a red box that drives in, and their true masks."""
    random = np.random.default_rng(seed)
    scene = np.kron(random.integers(90, 150, (12, 16, 3)), np.ones((10, 10, 1))).astype(np.uint8)
    pictures, truths = [], []
    for index in range(frames):
        truth = np.zeros(scene.shape[:2], bool)
        truth[40:70, max(2 * index - 50, 0):max(2 * index - 20, 0)] = True
        picture = np.where(truth[..., None], (30, 30, 220), scene) + random.normal(0, 2, scene.shape)
        pictures.append(picture.round().astype(np.uint8))
        truths.append(truth)
    return scene, pictures, truths


def overlap(mask: Picture, truth: NDArray[np.bool_]) -> float:
    return float(((mask == 255) & truth).sum() / ((mask > 0) | truth).sum())


class SubtractorTest(unittest.TestCase):
    def test_finds_the_box_and_the_scene(self) -> None:
        for seed in range(3):
            scene, frames, truths = film(seed)
            subtractor = bgsplit.Subtractor()
            masks = [subtractor.apply(frame) for frame in frames]
            self.assertEqual((masks[0].dtype, masks[0].shape, masks[0].max()), (np.uint8, (120, 160), 0))
            self.assertGreater(min(map(overlap, masks[30:], truths[30:])), 0.85)
            self.assertLess(np.abs(subtractor.getBackgroundImage() - scene.astype(int)).mean(), 1.5)
            np.testing.assert_array_equal(subtractor.confidence() >= 128, masks[-1] > 0)
            np.testing.assert_allclose([box[:4] for box in subtractor.objects()], [(88, 40, 30, 30)], atol=2)

    def test_tells_of_a_cut(self) -> None:
        subtractor, before, after = bgsplit.Subtractor(), film(0, 20)[1], film(1, 20)[1]
        subtractor.prime(before)
        changes = []
        for frame in before + after:
            subtractor.apply(frame)
            changes.append(subtractor.change())
        self.assertEqual(set(changes[:20]), {""})
        self.assertIn("cut", changes[20:])

    def test_takes_the_arrays_that_opencv_does(self) -> None:
        _, frames, truths = film(0)
        layouts: list[tuple[Callable[[Picture], Picture], tuple[int, ...]]] = [
            (lambda frame: frame[..., 2], (120, 160)),
            (lambda frame: frame[..., 2:], (120, 160)),
            (lambda frame: frame[..., ::-1], (120, 160, 3)),
            (lambda frame: np.dstack([frame, frame[..., 0]]), (120, 160, 3)),
            (np.asfortranarray, (120, 160, 3)),
        ]
        for layout, shape in layouts:
            subtractor = bgsplit.Subtractor()
            subtractor.prime(map(layout, frames))
            self.assertGreater(overlap(subtractor.apply_all(map(layout, frames))[-1], truths[-1]), 0.85)
            self.assertEqual(subtractor.getBackgroundImage().shape, shape)

    def test_learning_rate_and_time(self) -> None:
        _, frames, truths = film(0)
        for absorb_after, rate, stays in ((5, -1, False), (5, 0, True), (math.inf, -1, True), (math.inf, 1, False)):
            subtractor, mask = bgsplit.Subtractor(absorb_after=absorb_after), np.zeros((120, 160), np.uint8)
            subtractor.prime(frames[:10])
            for second in range(40):
                subtractor.apply(frames[-1], mask, rate, time=second)
            self.assertEqual(overlap(mask, truths[-1]) > 0.85, stays, (absorb_after, rate))

    def test_saved_model_goes_on(self) -> None:
        _, frames, _ = film(0)
        first, second = bgsplit.Subtractor(), bgsplit.Subtractor()
        first.apply_all(frames[:40])
        with tempfile.TemporaryDirectory() as folder:
            first.save(Path(folder, "model"))
            second.load(Path(folder, "model"))
        np.testing.assert_array_equal(first.apply_all(frames[40:]), second.apply_all(frames[40:]))

    def test_errors_name_their_cause(self) -> None:
        frame: Any = film(0, 1)[1][0]
        nothing: Any = None
        used = bgsplit.Subtractor()
        used.apply(frame)
        cases: list[tuple[type[Exception], str, Callable[[], object]]] = [
            (ValueError, "sensitivity is 2", lambda: bgsplit.Subtractor(sensitivity=2)),
            (ValueError, "not a finite number", lambda: bgsplit.Subtractor(fps=math.nan)),
            (ValueError, "no frame has been applied", bgsplit.Subtractor().getBackgroundImage),
            (ValueError, "0 dimensions", lambda: used.apply(nothing)),
            (ValueError, "must be uint8", lambda: used.apply(frame / 255)),
            (ValueError, "2 channels", lambda: used.apply(frame[..., :2])),
            (ValueError, "160x60, and those before it were 160x120", lambda: used.apply(frame[:60])),
            (ValueError, "not a bgsplit model", lambda: used.load(__file__)),
            (FileNotFoundError, "missing", lambda: used.load("missing")),
            (TypeError, "save and load", lambda: copy.copy(used)),
            (ValueError, "method is", lambda: bgsplit.decompose(np.eye(3), method="guess")),
            (ValueError, "1 dimensions", lambda: bgsplit.decompose([1, 2])),
        ]
        for exception, message, action in cases:
            with self.subTest(message), self.assertRaisesRegex(exception, message):
                action()

    def test_memory_is_freed(self) -> None:
        frame = np.zeros((240, 320, 3), np.uint8)  # a subtractor for these holds about 8 MB
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        for _ in range(100):
            bgsplit.Subtractor().apply(frame)
        kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
        self.assertLess(kilobytes / (1024 if sys.platform == "darwin" else 1), 200_000)

    def test_workers_can_be_forked_after_import(self) -> None:
        program = """if True:
            import multiprocessing, bgsplit, numpy
            def work(side): return bgsplit.Subtractor().apply(numpy.zeros((side, side), "uint8")).size
            print(multiprocessing.get_context("fork").Pool(2).map(work, [8, 16]))
        """
        self.assertEqual(subprocess.check_output([sys.executable, "-c", program], text=True), "[64, 256]\n")
        bgsplit.Subtractor()
        with multiprocessing.get_context("fork").Pool(1) as pool, self.assertRaisesRegex(RuntimeError, "spawn"):
            pool.apply(bgsplit.decompose, ([[1.0]],))


def planted(seed: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    random = np.random.default_rng(seed)
    low_rank = random.normal(size=(120, 2)) @ random.normal(size=(2, 60))
    return low_rank, 10.0 * (random.random(low_rank.shape) < 0.05)


class DecomposeTest(unittest.TestCase):
    def test_recovers_a_planted_matrix(self) -> None:
        for seed in range(3):
            low_rank, sparse = planted(seed)
            np.testing.assert_allclose(bgsplit.decompose(low_rank + sparse), (low_rank, sparse), atol=1e-4)
            frames, _ = bgsplit.decompose((low_rank + sparse).T.reshape(60, 10, 12), method="altproj")
            np.testing.assert_allclose(frames, low_rank.T.reshape(60, 10, 12), atol=1e-4)

    def test_warns_if_it_stops_early(self) -> None:
        with self.assertWarnsRegex(RuntimeWarning, "after 2 iterations"):
            bgsplit.decompose(np.add(*planted(0)), max_iter=2)

    def test_other_threads_run_meanwhile(self) -> None:
        # With so long an interval, this thread runs again only if the other gives up the GIL.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        solve = threading.Thread(target=bgsplit.decompose, args=(np.random.default_rng(0).random((300, 300)),))
        solve.start()
        self.assertTrue(solve.is_alive())
        solve.join()

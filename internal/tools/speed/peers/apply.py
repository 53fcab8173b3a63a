"""usage: apply.py store VIDEO FRAMES.bgr
       apply.py mog2|bgsplit FRAMES.bgr WIDTH HEIGHT

`store` decodes up to 2 GB of a video's frames, and prints their width, height and number.
The others print the seconds that a new subtractor's `apply` takes for all of them, from memory.
"""
import sys
import time
from typing import Any, Callable

import cv2
import numpy as np

import bgsplit

MOST_BYTES = 2e9


def store(video: str, file: str) -> None:
    source, shape, count = cv2.VideoCapture(video), (0, 0), 0
    with open(file, "wb") as out:
        while out.tell() < MOST_BYTES and (frame := source.read()[1]) is not None:
            out.write(frame.data)
            shape, count = frame.shape, count + 1
    print(shape[1], shape[0], count)


def race(create: Callable[[], Any], file: str, width: int, height: int) -> None:
    frames = np.fromfile(file, np.uint8).reshape(-1, height, width, 3)
    began = time.perf_counter()
    subtractor = create()
    for frame in frames:
        subtractor.apply(frame)
    print(time.perf_counter() - began)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["store", video, file]:
            store(video, file)
        case ["mog2", file, width, height]:
            race(cv2.createBackgroundSubtractorMOG2, file, int(width), int(height))
        case ["bgsplit", file, width, height]:
            race(bgsplit.Subtractor, file, int(width), int(height))
        case _:
            sys.exit(__doc__)

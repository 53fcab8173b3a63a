"""usage: pictures.py read FILE...
       pictures.py matrix VIDEO WIDTH HEIGHT FRAMES M.npy

`read` is the peer of `bgsplit score`: it only reads the pictures, and prints how long that took.
`matrix` stores a video's first frames as grey columns with values from 0 to 1.
"""
import sys
import time

import cv2
import numpy as np


def read(files: list[str]) -> None:
    began = time.perf_counter()
    for file in files:
        if cv2.imread(file, cv2.IMREAD_GRAYSCALE) is None:
            sys.exit(f"cannot read {file}")
    print(f"{time.perf_counter() - began:.3f} s")


def store_matrix(video: str, width: int, height: int, frames: int, file: str) -> None:
    source, m = cv2.VideoCapture(video), np.empty((width * height, frames), np.float32)
    for column in m.T:
        found, frame = source.read()
        if not found:
            sys.exit(f"{video} has fewer than {frames} frames")
        small = cv2.resize(frame, (width, height), interpolation=cv2.INTER_AREA)
        column[:] = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY).reshape(-1) / 255
    with open(file, "wb") as out:
        np.save(out, m)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["read", *files]:
            read(files)
        case ["matrix", video, width, height, frames, file]:
            store_matrix(video, int(width), int(height), int(frames), file)
        case _:
            sys.exit(__doc__)

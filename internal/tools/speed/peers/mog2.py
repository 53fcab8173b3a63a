"""usage: mog2.py OUT VIDEO...

The peer of `bgsplit run --save masks`: OpenCV's MOG2, cleaned up, as a 1-bit PNG
a frame. Decoding, subtraction and writing each have threads of their own.
"""
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Queue
from threading import Thread
from typing import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]


def decoded(video: str) -> Iterator[Picture]:
    ready: Queue[Picture | None] = Queue(maxsize=2)

    def decode() -> None:
        source, more = cv2.VideoCapture(video), True
        while more:
            more, frame = source.read()
            ready.put(frame)

    Thread(target=decode, daemon=True).start()
    while (frame := ready.get()) is not None:
        yield frame


def save_mask(labels: Picture, file: Path) -> bool:
    moving = cv2.inRange(labels, 255, 255)  # shadows have a lower label
    brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
    solid = cv2.erode(cv2.dilate(cv2.medianBlur(moving, 5), brush), brush)
    return bool(cv2.imwrite(str(file), solid, (cv2.IMWRITE_PNG_BILEVEL, 1)))


def subtract(video: str, folder: Path) -> None:
    folder.mkdir(parents=True)
    model = cv2.createBackgroundSubtractorMOG2()
    with ThreadPoolExecutor(2) as pool:
        saved = [
            pool.submit(save_mask, model.apply(frame), folder / f"bin{number:06}.png")
            for number, frame in enumerate(decoded(video), start=1)
        ]
    if not saved or not all(mask.result() for mask in saved):
        sys.exit(f"cannot read {video}, or cannot write to {folder}")


if __name__ == "__main__":
    for place, name in enumerate(sys.argv[2:]):
        subtract(name, Path(sys.argv[1], str(place)))

"""Runs the store's TFLite models."""

import os
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from lineament.base.arrays import Floats
from lineament.models.store import model_file

_lock = Lock()  # an interpreter holds its tensors, so it serves one caller at a time


def run_tflite(name: str, image: Floats) -> list[Floats]:
    with _lock:
        interpreter, input_index, output_indices = _load(name)
        interpreter.set_tensor(input_index, image[None].astype(np.float32, copy=False))
        interpreter.invoke()
        return [interpreter.get_tensor(index)[0] for index in output_indices]


@cache
def _load(name: str) -> tuple[Any, int, list[int]]:
    from ai_edge_litert.interpreter import Interpreter

    content = model_file(name).read_bytes()
    # LiteRT announces itself on standard error, which is for progress and refusals, and has no switch for that.
    standard_error = os.dup(2)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
        try:
            interpreter = Interpreter(model_content=content, num_threads=1)
            interpreter.allocate_tensors()
        finally:
            os.dup2(standard_error, 2)
            os.close(standard_error)
    outputs = [output["index"] for output in interpreter.get_output_details()]
    return interpreter, interpreter.get_input_details()[0]["index"], outputs

"""Opens networks in ONNX Runtime, which lays their weights out once. Torch does so on every call, which doubles the
time for one face."""

import os
from collections.abc import Callable

from lineament.base.arrays import Floats

Session = Callable[[Floats], Floats]


def open_session(model: bytes) -> Session:
    """For a network with one input and one output. It runs on the caller's thread, so results never vary with cores."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or else merely importing it reports to its maker
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    name = session.get_inputs()[0].name
    return lambda images: session.run(None, {name: images})[0]

"""What a recorder's codec does to one frame."""

from fractions import Fraction

import numpy as np

from lineament.base.arrays import Rgb

X264 = {"preset": "veryfast", "threads": "1", "x264-params": "cpu-independent=1"}  # the same bytes every time


def through_h264(pixels: Rgb, crf: int) -> Rgb:
    """Coded as a key frame, and decoded again."""
    import av

    height, width = pixels.shape[:2]
    even = np.pad(pixels, ((0, height % 2), (0, width % 2), (0, 0)), "edge")
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    assert isinstance(encoder, av.VideoCodecContext)
    encoder.height, encoder.width = even.shape[:2]
    encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, 25)
    encoder.options.update(X264, crf=str(crf))
    decoder.thread_count = 1
    packets = encoder.encode(av.VideoFrame.from_ndarray(even)) + encoder.encode(None)
    (frame,) = (frame for packet in (*packets, None) for frame in decoder.decode(packet))
    return np.asarray(frame.to_ndarray(format="rgb24")[:height, :width])

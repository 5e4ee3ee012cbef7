from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from lineament.errors import LineamentError
from lineament.evidence.images import decode_photograph

FINGERPRINT = (4, (30).to_bytes(4) + b"\x1c\x1d" * 13)


def tagged(kind, fields):
    rest = b"".join(b"\x1d%d.%03d:%s" % (kind, number, value) for number, value in fields.items()) + b"\x1c"
    opening = b"%d.001:" % kind
    return opening + b"%06d" % (len(opening) + 6 + len(rest)) + rest


def photograph(grey, pose, kind=b"FACE"):
    stream = BytesIO()
    Image.new("L", (29, 28), grey).save(stream, "PNG")  # its size puts both separators in the data
    return 10, tagged(10, {2: b"01", 3: kind, 11: b"PNG", 20: pose, 999: stream.getvalue()})


def transaction(*records):
    listed = [b"1\x1f%d" % len(records), *(b"%d\x1f01" % kind for kind, _ in records)]
    return tagged(1, {2: b"0500", 3: b"\x1e".join(listed)}) + b"".join(content for _, content in records)


BOOKING = transaction(
    (2, tagged(2, {2: b"00"})), FINGERPRINT, photograph(10, b"L"), photograph(20, b"F"), photograph(30, b"F", b"TATTOO")
)


def test_the_frontal_pose_or_the_only_face_is_taken():
    assert np.unique(decode_photograph(BOOKING, "x").pixels).tolist() == [20]
    assert np.unique(decode_photograph(transaction(photograph(10, b"A")), "x").pixels).tolist() == [10]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (transaction(FINGERPRINT), "no photograph of a face"),
        (transaction(photograph(1, b"F"), photograph(2, b"F")), "2 frontal poses"),
        (transaction(photograph(1, b"L"), photograph(2, b"R")), "0 frontal poses"),
    ],
    ids=["none", "two", "profiles"],
)
def test_an_ambiguous_record_is_refused(content, cause):
    with pytest.raises(LineamentError, match=cause):
        decode_photograph(content, "x")


def test_every_truncation_is_refused_and_no_damage_gives_another_picture():
    for length in range(len(BOOKING)):
        with pytest.raises(LineamentError):
            decode_photograph(BOOKING[:length], "x")
    rng, outcomes = np.random.default_rng(0), set()
    for position in rng.integers(0, len(BOOKING), 500):
        try:
            pixels = decode_photograph(BOOKING[:position] + rng.bytes(1) + BOOKING[position + 1 :], "x").pixels
            outcomes.add(int(pixels.max()))
        except LineamentError:
            outcomes.add("refused")
    assert outcomes == {20, "refused"}

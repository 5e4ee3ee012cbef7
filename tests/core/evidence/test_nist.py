from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import lineament
from lineament.base.pose import Pose
from lineament.case.case import Case
from lineament.case.integrity import check_case
from lineament.casework.files import compare_files
from lineament.errors import LineamentError
from lineament.evidence.images import decode_photograph, further_poses
from lineament.simulation.people import invent_person
from lineament.simulation.sample import SAMPLE_SEED
from lineament.simulation.studio import photograph_person

FINGERPRINT = (4, (30).to_bytes(4) + b"\x1c\x1d" * 13)


def tagged(kind, fields):
    rest = b"".join(b"\x1d%d.%03d:%s" % (kind, number, value) for number, value in fields.items()) + b"\x1c"
    opening = b"%d.001:" % kind
    return opening + b"%06d" % (len(opening) + 6 + len(rest)) + rest


def photograph(grey, pose, kind=b"FACE"):
    stream = BytesIO()
    Image.new("L", (29, 28), grey).save(stream, "PNG")  # its size puts both separators in the data
    return holding(stream.getvalue(), pose, kind)


def holding(image_file, pose, kind=b"FACE"):
    return 10, tagged(10, {2: b"01", 3: kind, 11: b"PNG", 20: pose, 999: image_file})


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
        (transaction(photograph(1, b"L"), photograph(2, b"R")), "only profiles"),
    ],
    ids=["none", "profiles"],
)
def test_a_record_without_a_mugshot_is_refused(content, cause):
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


def test_the_first_frontal_pose_is_the_mugshot_and_the_rest_follow():
    record = transaction(*(photograph(grey, pose) for grey, pose in enumerate([b"R", b"A", b"F", b"F"], 1)))
    assert further_poses(record, "x") == [4, 2, 1]
    assert [decode_photograph(record, "x", pose).pixels.max() for pose in (0, 4, 2, 1)] == [3, 4, 2, 1]


@pytest.mark.parametrize(("colours", "channels"), [(b"GRAY", 1), (b"SRGB", 3)])
def test_uncompressed_pixels_are_read(colours, channels):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7, channels), np.uint8)
    fields = {3: b"FACE", 6: b"7", 7: b"5", 11: b"NONE", 12: colours, 999: pixels.tobytes()}
    assert (decode_photograph(transaction((10, tagged(10, fields))), "x").pixels == pixels).all()


def test_every_pose_is_used_and_traces_to_the_untouched_record(sample_images, tmp_path, caplog):
    (mugshot, probe), turned, booking = sample_images, tmp_path / "turned.png", tmp_path / "booking.an2"
    Image.fromarray(photograph_person(invent_person(SAMPLE_SEED), Pose(40), 400)).save(turned)
    poses = holding(turned.read_bytes(), b"A"), holding(mugshot.read_bytes(), b"F"), photograph(90, b"L")
    booking.write_bytes(transaction(*poses))

    twin = lineament.reconstruct([mugshot, turned], "landmark")
    assert (lineament.reconstruct(booking, "landmark").vertices_mm == twin.vertices_mm).all()
    assert caplog.messages == [
        "booking.an2, photograph 3: left out of the reconstruction, since 0 faces were found in it."
    ]

    path = tmp_path / "case.lineament"
    made = compare_files(path, booking, probe)
    assert made.result.scores == pytest.approx(lineament.compare(booking, probe).scores, abs=1e-5)
    assert compare_files(path, booking, probe).reference_face_entries == made.reference_face_entries
    with Case.open(path) as case:
        assert [(e.label, e.pose) for e in case.exhibits.photographs_of("R1")] == [("R1", 0), ("R2", 1)]
        assert case.content("R1") == case.content("R2") == booking.read_bytes()
        assert (case.exhibits.photograph("R2").pixels == np.asarray(Image.open(turned))).all()
        assert len(case.heads.fitted_to(case.faces.entries("R1"))["landmark"].cameras) == 2
        assert [entry.summary for entry in case.log.entries if entry.action == "pose left out"] == caplog.messages[:1]
    assert check_case(path).passed

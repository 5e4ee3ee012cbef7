import cv2
import numpy as np
import pytest

from lineament.base.pose import Pose
from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.evidence.photograph import Photograph
from lineament.face.aligner import align
from lineament.face.alignment import fit_similarity
from lineament.face.crop import square_transform, transformed, warp
from lineament.face.finder import central_face, choose_face, find_faces, find_subjects
from lineament.face.landmarker import mirror_landmarks
from lineament.head.camera import Camera
from lineament.head.landmarks import five_points_of
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person


@pytest.fixture(scope="module")
def person():
    return invent_person(1)


@pytest.fixture(scope="module")
def picture(person):
    return photograph_person(person, size_px=500)


@pytest.fixture(scope="module")
def face(picture):
    return find_subjects(picture)[0]


def framed(picture, scale, corners, size=(640, 480)):
    frame = np.full((*size[::-1], 3), 120, np.uint8)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    for left, top in corners:
        frame[top : top + len(small), left : left + len(small)] = small
    return frame


@pytest.mark.parametrize("eyes_px", [7, 11, 20, 45])
@pytest.mark.parametrize("corner", [(5, 8), (301, 177)])
def test_a_small_face_is_found_anywhere_in_a_frame(picture, face, eyes_px, corner):
    scale = eyes_px / face.quality.eye_distance_px
    (found,) = find_faces(framed(picture, scale, [corner]))
    assert np.abs(found.five_points_px - (face.five_points_px * scale + corner)).max() < 0.3 * eyes_px
    assert found.quality.eye_distance_px == pytest.approx(eyes_px, rel=0.2)


@pytest.mark.parametrize("size_px", [40, 300, 3000])
def test_a_face_that_fills_the_frame_is_found(picture, face, size_px):
    left, top, right, bottom = np.int32(face.box_px)
    assert len(find_subjects(cv2.resize(picture[top:bottom, left:right], (size_px * 5 // 6, size_px)))) == 1


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (40, 40), (300, 400)])
def test_an_image_with_no_face_is_refused(shape):
    rng = np.random.default_rng(0)
    for pixels in (
        np.full((*shape, 3), 128, np.uint8),
        cv2.blur(rng.integers(256, size=(*shape, 3), dtype=np.uint8), (5, 5)),
    ):
        with pytest.raises(LineamentError, match=r"wall.png: no face"):
            choose_face(Photograph("wall.png", pixels), find_faces(pixels), None)


def test_among_several_faces_none_is_chosen_silently(picture):
    photograph = Photograph("pair.png", framed(picture, 0.4, [(400, 20), (30, 200)]))
    faces = find_faces(photograph.pixels)
    with pytest.raises(LineamentError, match=r"pair.png: 2 faces.*--face"):
        choose_face(photograph, faces, None)
    for number in (0, 3):
        with pytest.raises(LineamentError, match=f"no face {number}"):
            choose_face(photograph, faces, number)
    assert choose_face(photograph, faces, 2).face.box_px[0] > 400


@pytest.mark.parametrize("pose", [Pose(30, 0, 0), Pose(-30, 0, 0), Pose(0, 18, 0), Pose(0, 0, 25), Pose(20, -10, -15)])
def test_the_pose_is_the_cameras(person, pose):
    found = central_face(photograph_person(person, pose, 400)).pose
    assert np.abs(np.subtract(list(vars(found).values()), list(vars(pose).values()))).max() < 9


@pytest.mark.parametrize("roll_deg", [60, 90, 135, 180, -90])
def test_a_face_is_found_at_any_roll(picture, face, roll_deg):
    turning = cv2.getRotationMatrix2D((250, 250), roll_deg, 0.4)
    (found,) = find_faces(cv2.warpAffine(picture, turning, (500, 500), borderValue=(200, 200, 200)))
    assert np.abs(found.five_points_px - transformed(face.five_points_px, turning)).max() < 5


@pytest.mark.parametrize("pose", [Pose(88, 0), Pose(-88, 20), Pose(0, 50), Pose(-55, 45)])
def test_profiles_and_bowed_heads_are_found_once_and_aligned(person, pose):
    pixels = photograph_person(person, pose, 300)
    (found,) = find_faces(pixels)
    true_px = Camera.facing(pose, 300, 360.0).project(five_points_of(person.landmarks_mm))[:, :2]
    framed = align(pixels, found)
    assert np.abs(transformed(true_px, framed.to_crop) - transformed(true_px, fit_similarity(true_px))).max() < 8
    assert (framed.yaw_deg, framed.pitch_deg) == pytest.approx((pose.yaw_deg, pose.pitch_deg), abs=18)


def test_a_dark_smeared_face_against_a_window_is_found(picture, face):
    frame = np.full((288, 352, 3), 250, np.uint8)
    frame[60:210, 100:250] = cv2.blur(cv2.resize(picture, (150, 150), interpolation=cv2.INTER_AREA), (9, 1)) // 5
    (found,) = find_faces(frame)
    assert np.abs(found.five_points_px - (face.five_points_px * 0.3 + (100, 60))).max() < 6


def test_an_ear_or_a_button_is_no_second_face(shared_data):
    for name in "london/smiling_left_3quarter/022.jpg", "london/neutral_front/002.jpg", "awkward/still_buttons.png":
        assert len(find_faces(read_photograph(shared_data / name).pixels)) == 1, name


def test_faces_are_found_in_real_cctv(shared_data):
    paths = sorted((shared_data / "frmdb" / "cctv").iterdir())[::3]
    counts = np.array([len(find_faces(read_photograph(path).pixels)) for path in paths])
    assert np.mean(counts == 1) >= 0.88 and counts.max() == 1


def test_quality_follows_blur_and_exposure(picture, face):
    assert central_face(cv2.GaussianBlur(picture, (0, 0), 6)).quality.blur > face.quality.blur + 0.1
    assert central_face(picture // 3).quality.brightness == pytest.approx(face.quality.brightness / 3, rel=0.1)
    assert central_face(cv2.multiply(picture, 2.6)).quality.clipped_fraction > face.quality.clipped_fraction + 0.1


def test_landmarks_pair_with_their_twins():
    twins = mirror_landmarks()
    assert (twins[twins] == np.arange(468)).all()
    assert twins[[33, 61, 159, 1, 13]].tolist() == [263, 291, 386, 1, 13]


@pytest.mark.parametrize("seed", range(8))
def test_a_crop_puts_a_spot_where_its_transform_says(seed):
    rng = np.random.default_rng(seed)
    spot_px, side_px = rng.uniform(380, 420, 2), rng.uniform(120, 900)
    image = np.exp(
        -(np.linalg.norm(np.dstack(np.mgrid[:800, :800][::-1]) - spot_px, axis=2) ** 2) / (side_px / 40) ** 2
    )
    transform = square_transform(np.full(2, 400.0), side_px, rng.uniform(-3, 3), 100)
    moments = cv2.moments(warp(image.astype(np.float32), transform, 100))
    assert np.array([moments["m10"], moments["m01"]]) / moments["m00"] == pytest.approx(
        transformed(spot_px, transform), abs=0.05
    )


def test_real_far_probes_are_found(shared_data):
    paths = sorted((shared_data / "lfw-cctv" / "surveillance_cameras_all").glob("*_1.jpg"))[:100]
    assert sum(len(find_faces(read_photograph(path).pixels)) == 1 for path in paths) >= 98

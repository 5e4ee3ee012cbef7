"""Says when a fit should not be relied on."""

import numpy as np

from lineament.head.model import HeadModel
from lineament.reconstruction.fitting.fit import Sitting, is_profile, outline_misfit_mm
from lineament.reconstruction.fitting.landmarks import landmark_misses_mm
from lineament.reconstruction.fitting.solver import Estimate

LEAST_EYE_DISTANCE_PX = 25.0
MOST_BLUR = 0.68
MOST_LANDMARK_ERROR_MM = 3.5
MOST_MOVED_MISS_MM = 4.0
MOST_OUTLINE_MISFIT_MM = 2.5
MOST_IDENTITY_SD = 1.25  # root mean square of the modes' weights; a real face's is below 1
IDENTITY_MODES = 100  # that the mean square is taken over
ERROR_GROWTH_YAW_DEG = 40  # at this turn, the limit on the landmarks' error is larger by the root of 2


def assess_fit(model: HeadModel, estimate: Estimate, sitting: Sitting) -> tuple[float, str | None]:
    """The root mean square landmark error in mm, and why the fit is poor, if it is."""
    errors_mm, faults = [], []
    for index, (view, portrait) in enumerate(zip(estimate.views, sitting.portraits, strict=True)):
        vertices_mm, name, face = (
            model.vertices(estimate.identity, view.expression),
            portrait.photograph.name,
            portrait.face,
        )
        if is_profile(view):
            errors_mm.append(outline_misfit_mm(vertices_mm, view, sitting.silhouettes[index]))
            if errors_mm[-1] > MOST_OUTLINE_MISFIT_MM:
                faults.append(f"The head misses the profile in {name} by {errors_mm[-1]:.1f} mm.")
            continue
        misses_mm = np.linalg.norm(landmark_misses_mm(model, vertices_mm, face, view.camera), axis=1)
        errors_mm.append(float(np.sqrt(np.mean(misses_mm**2))))
        if errors_mm[-1] > MOST_LANDMARK_ERROR_MM * np.hypot(1, face.pose.yaw_deg / ERROR_GROWTH_YAW_DEG):
            faults.append(f"The head misses the landmarks in {name} by {errors_mm[-1]:.1f} mm.")
        elif misses_mm[list(face.moved_landmarks)].max(initial=0) > MOST_MOVED_MISS_MM:
            faults.append(f"The head does not reach a landmark that was moved in {name}.")

    qualities = [portrait.face.quality for portrait in sitting.portraits]
    if all(is_profile(view) for view in estimate.views):
        faults.append("Only a profile was given, so the front of the face is a guess.")
    if (eyes_px := max(quality.frontal_eye_distance_px for quality in qualities)) < LEAST_EYE_DISTANCE_PX:
        faults.append(f"With {eyes_px:.0f} px between the eyes, the face is too small to show its shape.")
    elif min(quality.blur for quality in qualities) > MOST_BLUR:
        faults.append("The face is too blurred to show its shape.")
    if np.sqrt(np.sum(estimate.identity**2) / IDENTITY_MODES) > MOST_IDENTITY_SD:
        faults.append("The shape is an unlikely one: check the landmarks, and that every photograph is of one person.")
    return float(np.sqrt(np.mean(np.square(errors_mm)))), " ".join(faults) or None

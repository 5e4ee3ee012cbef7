"""Photographs and films an invented person, or someone who looks like them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from lineament.base.arrays import Rgb
from lineament.base.pose import Pose
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.head.model import head_model
from lineament.head.render import Light
from lineament.simulation.cctv import CctvCamera, film
from lineament.simulation.people import Complexion, head_of, invent_complexion, invent_identity, paint
from lineament.simulation.sample import EYE_DISTANCE_MM
from lineament.simulation.studio import draw_person
from lineament.tutor.features import identity_change
from lineament.tutor.setups import CUSTODY, Footage, Occasion, Person

PHOTOGRAPH_PX, SCENE_PX = 520, 400
HAIR_SHADE_SD_LOG = 0.12
LOOK_ALIKE_STREAM, DAY_STREAM = 1, 2  # keep these draws apart from a person's own
WORST_CAMERA = {"blur_px": 1.2, "noise": 9.0, "jpeg_quality": 15, "saturation": 0.5, "haze": 0.12}
BEST_CAMERA = {"blur_px": 0.3, "noise": 1.0, "jpeg_quality": 92, "saturation": 0.95, "haze": 0.0}


def true_head(person: Person, occasion: Occasion = CUSTODY) -> Head:
    identity = invent_identity(np.random.default_rng(person.seed))
    if person.look_alike is not None:  # this mix is as likely a person as either of its parts
        stranger = invent_identity(np.random.default_rng((person.seed, LOOK_ALIKE_STREAM)))
        identity = person.look_alike * identity + np.sqrt(1 - person.look_alike**2) * stranger
    identity = identity + identity_change(
        {
            "jaw width": person.jaw_width_mm,
            "nose projection": person.nose_projection_mm,
            "chin height": person.chin_height_mm,
        }
    )
    expression = np.zeros(head_model().expression_mm.shape[-1])
    expression[0] = occasion.smile
    return head_of(identity, _texture(person.seed, person.look_alike is not None, occasion.day), expression)


def photograph(person: Person, occasion: Occasion, size_px: int = PHOTOGRAPH_PX) -> Rgb:
    camera = Camera.facing(Pose(occasion.turn_deg, occasion.tilt_deg), size_px, occasion.field_mm, occasion.distance_mm)
    across = np.radians(occasion.light_deg)
    light = Light((np.sin(across), 0.3, np.cos(across)), ambient=0.3)
    wall = np.linspace(1.04, 0.93, size_px)[:, None, None] * np.ones((size_px, 1)) * occasion.wall_rgb
    return draw_person(true_head(person, occasion), camera, wall.astype(np.uint8), light, occasion.shirt_rgb)


def cctv_frame(person: Person, footage: Footage) -> Rgb:
    settings = {name: worst + footage.quality * (BEST_CAMERA[name] - worst) for name, worst in WORST_CAMERA.items()}
    camera = CctvCamera(**settings | {"jpeg_quality": round(settings["jpeg_quality"])})  # type: ignore[arg-type]
    scene, eye_distance_px = (
        photograph(person, footage.occasion, SCENE_PX),
        SCENE_PX / footage.occasion.field_mm * EYE_DISTANCE_MM,
    )
    return film(scene, eye_distance_px, footage.eye_distance_px, np.random.default_rng(footage.occasion.day), camera)


@lru_cache(2)
def _complexion(*seeds: int) -> Complexion:
    rng = np.random.default_rng(seeds)
    invent_identity(rng)  # so that a seed gives the person that it gives everywhere else
    return invent_complexion(rng)


@lru_cache(4)
def _texture(seed: int, look_alike: bool, day: int) -> Rgb:
    """A look-alike has their own brows and moles. What changes by the day owes nothing to who it is."""
    complexion = _complexion(seed)
    if look_alike:
        stranger = _complexion(seed, LOOK_ALIKE_STREAM)
        complexion = replace(complexion, brows=stranger.brows, moles=stranger.moles)
    rng = np.random.default_rng((day, DAY_STREAM))
    pores, flush = (
        np.roll(grain, rng.integers(len(grain), size=2), (0, 1)) for grain in (complexion.pores, complexion.flush)
    )
    hair_log = complexion.hair_log + np.float32(rng.normal(0, HAIR_SHADE_SD_LOG))
    return paint(replace(complexion, pores=pores, flush=flush, hair_log=hair_log))

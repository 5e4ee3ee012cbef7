"""Makes one whole texture from the photographs laid on the head."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from lineament.base.arrays import Bools, Floats, Rgb
from lineament.head.albedo import BLACK_LEVEL, MODE_TEXELS, AlbedoModel, albedo_model, fit_albedo, from_log, to_log
from lineament.head.maps import blurred, fill_in, ramp, resized
from lineament.head.paint import hair_strands, with_eyes_and_mouth
from lineament.head.template import SKIN
from lineament.head.texels import texels
from lineament.reconstruction.projection import WEIGHT_TEXELS, Projection

MOST_LIGHT_LOG = 0.45  # deeper shadow holds too little colour to lift
USUAL_HAIR_RGB = (52, 41, 34)
STRAND_GREY, STRAND_CONTRAST = 128, 0.13
BALD_ROUGHNESS_LOG = 0.02
SEAM_TEXELS = 2.0  # of MODE_TEXELS: how far the photograph's colour bleeds into the fill
MAIN_FACE_BOOST, MAIN_EYES_BOOST = 3, 20  # the main photograph gives the face, and above all the eyes and mouth
CROWN_MM, NEAR_SCALP_MM = 28, -15  # above the hairline
DARKER_THAN_SKIN_LOG, MOST_DARK_IF_BALD = -0.3, 0.3
LEAST_HAIR_TEXELS, HAIR_PERCENTILE = 25, 30


def blend_photographs(model: AlbedoModel, projections: Sequence[Projection]) -> tuple[Rgb, Floats]:
    """The photographs with their light taken out and their colours brought together, and the weight of the result."""
    face = texels(MODE_TEXELS).face
    weights = [resized(projection.weight, MODE_TEXELS) for projection in projections]
    colours_log = [to_log(resized(projection.colour, MODE_TEXELS)) for projection in projections]
    gains_log = []
    for projection, colour_log, weight in zip(projections, colours_log, weights, strict=True):
        light_log = fit_albedo(model, colour_log, resized(projection.normals, MODE_TEXELS), weight * face)[1]
        light_log = blurred(np.clip(light_log, -MOST_LIGHT_LOG, MOST_LIGHT_LOG), 1.0)
        gains_log.append(fill_in(-light_log[..., None].repeat(3, axis=2), weight * face))
    if len(projections) == 1:
        return _scaled(projections[0].colour, gains_log[0]), projections[0].weight

    # Broad colour comes from all the photographs, to hide the seams; detail from the one that faces it best.
    evened = [colour_log + gain_log for colour_log, gain_log in zip(colours_log, gains_log, strict=True)]
    for index in range(1, len(evened)):
        overlap = (weights[0] * weights[index] * face)[..., None]
        exposure_log = ((evened[0] - evened[index]) * overlap).sum(axis=(0, 1)) / (overlap.sum() + 1)
        evened[index], gains_log[index] = evened[index] + exposure_log, gains_log[index] + exposure_log
    influences = [projection.influence for projection in projections]
    grid = texels(WEIGHT_TEXELS)
    influences[0] = influences[0] * (1 + MAIN_FACE_BOOST * (grid.face + MAIN_EYES_BOOST * (grid.parts != SKIN)))
    broad_influences = [
        blurred(resized(influence, MODE_TEXELS), 1.5)[..., None] * w[..., None] + 1e-9
        for influence, w in zip(influences, weights, strict=True)
    ]
    broad_log = sum(
        influence * colour_log for influence, colour_log in zip(broad_influences, evened, strict=True)
    ) / sum(broad_influences)
    size, total = len(projections[0].colour), sum(influence**3 for influence in influences)
    blended = np.zeros((size, size, 3), np.float32)
    for projection, influence, weight, even_log, gain_log in zip(
        projections, influences, weights, evened, gains_log, strict=True
    ):
        gain_log = gain_log + blurred(fill_in(broad_log - even_log, weight), 2.0)
        blended += _scaled(projection.colour, gain_log) * resized(influence**3 / total, size)[..., None]
    return np.rint(blended).astype(np.uint8), np.max([projection.weight for projection in projections], axis=0)


def complete_texture(photographed: Rgb, weight: Floats) -> tuple[Rgb, Floats]:
    """Fills what no camera saw with modelled skin and hair. No mark is copied across to the other cheek."""
    size, model, grid = len(photographed), albedo_model(), texels(MODE_TEXELS)
    colour_log, known = (
        to_log(resized(photographed, MODE_TEXELS)),
        cv2.erode(resized(weight, MODE_TEXELS), np.ones((2, 2))),
    )
    known = known * (grid.parts == SKIN)
    mean_log = resized(model.mean_log, MODE_TEXELS)
    change_log = model.change_log(fit_albedo(model, colour_log, np.zeros_like(colour_log), known * grid.face)[0])
    misses_log = colour_log - mean_log - change_log
    bare = known * (1 - grid.hair) * ramp(np.abs(misses_log).max(axis=-1), 0.4, 0.2)
    skin_log = change_log + _fill_both_sides(misses_log, bare)

    hair_log = _hair_log(photographed, colour_log, known, misses_log)
    whole_log = mean_log + skin_log
    if hair_log is not None:
        whole_log = whole_log + grid.hair[..., None] * (hair_log - whole_log)
    seam_log = _fill_both_sides(colour_log - whole_log, known) * ramp(blurred(known, SEAM_TEXELS), 0, 0.4)[..., None]
    fill = _scaled(
        _mean_skin(size), np.where((grid.parts == SKIN)[..., None], skin_log + seam_log, change_log.mean() / 2)
    )
    if hair_log is not None:
        hair_amount, strands = _hair_layer(size)
        hair = _scaled(strands, hair_log + seam_log - to_log(np.array(STRAND_GREY)))
        fill = cv2.blendLinear(hair, fill, hair_amount, 1 - hair_amount)
    seen = resized(weight, size)
    return cv2.blendLinear(photographed, fill, seen, 1 - seen), seen


def _scaled(colour: Rgb, gain_log: Floats) -> Rgb:
    """Adds a coarse map to the colour's logarithm."""
    gain = resized(np.exp(gain_log, dtype=np.float32), len(colour))
    gain *= colour + np.float32(BLACK_LEVEL)
    return cv2.convertScaleAbs(np.maximum(gain, BLACK_LEVEL, out=gain), beta=-BLACK_LEVEL)


def _fill_both_sides(values: Floats, known: Floats) -> Floats:
    """Where only the other side of the head is known, its broad colour stands in."""
    spread = fill_in(values, known)
    borrowed = known[:, ::-1] * (1 - ramp(blurred(known, 2.0), 0, 0.3)) * (1 - known)
    total = known + borrowed
    mirrored = blurred(spread, 1.5)[:, ::-1]
    return fill_in((spread * known[..., None] + mirrored * borrowed[..., None]) / (total[..., None] + 1e-6), total)


def _hair_log(photographed: Rgb, colour_log: Floats, known: Floats, misses_log: Floats) -> Floats | None:
    """The colour of the hair, or None for a bald head. `misses_log` is the colour less that of the person's skin."""
    above_hairline_mm = np.where(known > 0.3, texels(MODE_TEXELS).above_hairline_mm, -np.inf)
    dark = misses_log.mean(axis=-1) < DARKER_THAN_SKIN_LOG
    crown, near_scalp = above_hairline_mm > CROWN_MM, above_hairline_mm > NEAR_SCALP_MM
    pale_crown = crown.sum() > LEAST_HAIR_TEXELS and dark[crown].mean() < MOST_DARK_IF_BALD
    if pale_crown and _roughness_log(photographed, crown) < BALD_ROUGHNESS_LOG:
        return None
    hair = near_scalp & dark if (near_scalp & dark).sum() > (crown & ~dark).sum() else crown
    if hair.sum() < LEAST_HAIR_TEXELS:
        return to_log(np.array(USUAL_HAIR_RGB))
    # Texels at the hair's edge are part skin, so the darker ones are the purer.
    return np.percentile(colour_log[hair], HAIR_PERCENTILE, axis=0).astype(np.float32)


def _roughness_log(photographed: Rgb, region: Bools) -> float:
    """Fair hair has the colour of skin, but not its smoothness."""
    green_log = to_log(resized(photographed[..., 1], 4 * MODE_TEXELS))
    return float(np.median(np.abs(green_log - blurred(green_log, 1.2))[region.repeat(4, axis=0).repeat(4, axis=1)]))


@cache
def _mean_skin(size: int) -> Rgb:
    return from_log(with_eyes_and_mouth(resized(albedo_model().mean_log, size)))


@cache
def _hair_layer(size: int) -> tuple[Floats, Rgb]:
    strands = hair_strands(size)
    grey = from_log(to_log(np.array(STRAND_GREY)) + STRAND_CONTRAST * strands)
    return ramp(texels(size).above_hairline_mm + 2.5 * strands, -5, 7), np.dstack([grey] * 3)

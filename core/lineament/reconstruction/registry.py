"""The reconstruction methods. Every list of methods, systems and scores in the product is derived from this one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    """Its functions are named as "module:function", so that listing the methods does not load torch."""

    title: str
    fit: str  # takes the shapes that it starts from, the sitting and a progress handle; returns a shape
    starts_from: tuple[str, ...] = ()  # other methods
    add_detail: str | None = None  # takes the textured head and returns it changed


REGISTRY = {
    "landmark": Method("Landmark fit (after EOS)", "lineament.reconstruction.landmark:fit_shape_to_landmarks"),
    "photometric": Method(
        "Photometric fit (after NextFace)",
        "lineament.reconstruction.photometric:fit_shape_to_pixels",
        starts_from=("landmark",),
    ),
    "regressor": Method("Regressor (after 3DDFA_V2)", "lineament.reconstruction.regressor:regress_shape"),
    "hierarchical": Method(
        "Hierarchical fit (after HRN)",
        "lineament.reconstruction.hierarchical:fit_deformed_shape",
        starts_from=("photometric",),
        add_detail="lineament.reconstruction.displacement:with_displacement",
    ),
}
METHODS = tuple(REGISTRY)
TITLES = {name: method.title for name, method in REGISTRY.items()}
DEFAULT_METHOD = "hierarchical"

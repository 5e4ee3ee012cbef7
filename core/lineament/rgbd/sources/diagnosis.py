"""Examines this computer's Kinect rig, for `lineament doctor`."""

import sys
from importlib.util import find_spec

from lineament.errors import LineamentError
from lineament.rgbd.sources import checks
from lineament.rgbd.sources.kinect import survey

Finding = tuple[str, str]  # "ok", "note" or "FAULT", and the details


def kinect_findings(opengl: str = "") -> dict[str, Finding]:
    """`opengl` is the renderer's description, if it could be had."""
    plugged = len(checks.usb_controllers())
    if not plugged and "pyk4a" not in sys.modules and find_spec("pyk4a") is None:
        return {"Kinect": ("note", f"none connected. {checks.NO_SDK}")}
    try:
        roles = survey()
        findings = {"Kinect": ("ok", ", ".join(f"{serial} ({role})" for serial, (_, role) in roles.items()))}
        plugged = len(roles)
    except LineamentError as error:
        findings = {"Kinect": ("note" if str(error) == checks.NO_DEVICE and not plugged else "FAULT", str(error))}
    for name, fault, fine in (
        ("USB memory", checks.memory_fault(max(plugged, 1)), "enough for the cameras"),
        ("USB ports", checks.controller_fault(), "no two cameras share a controller, and none is by ASMedia"),
        ("USB access", checks.udev_fault(), "the udev rule is installed, or not needed"),
        ("Depth", checks.display_fault(opengl), "there is a display for the depth engine"),
    ):
        findings[name] = ("FAULT" if plugged else "note", fault) if fault else ("ok", fine)
    return findings

"""What the Capture page says of the rig and the head."""

from lineament.rgbd.capture import SIMULATED_NOTICE, Capture
from lineament.rgbd.rig import Rig
from lineament_app.pages.capture.studio import Studio

Said = tuple[str, str]  # a notice's text and kind


def describe(rig: Rig) -> str:
    if rig.ended:
        state = "ended"
    elif len(rig.cameras) == 1:
        state = "one camera"
    elif (skew_us := rig.skew_us) is None:
        state = "the cameras are not in step"
    else:
        state = f"{len(rig.cameras)} cameras in step, within {skew_us / 1000:.1f} ms"
    parts = ("Simulated" if rig.source.simulated else "", rig.source.title, state, "recording" if rig.recording else "")
    return "  ·  ".join(filter(None, parts))


def fault_of(rig: Rig | None) -> Said | None:
    faults = [rig.recording_fault, *(camera.fault for camera in rig.cameras)] if rig else []
    return next(((fault, "error") for fault in faults if fault), None)


def on_live(studio: Studio | None) -> tuple[Said, str]:
    """The advice, and the line under the head."""
    if not (studio and studio.rig and studio.live and (glimpse := studio.glimpse)):
        return ("Waiting for the cameras. The very first start takes about a minute.", "info"), ""
    details = f"Fused {studio.live.rate_hz:.0f} times a second" if studio.live.rate_hz else ""
    if studio.moment is None:
        return ("The cameras are not in step. Check their sync cables.", "caution"), details
    if glimpse.advice:
        return (glimpse.advice, "caution"), details
    return ("Distance and coverage are good. Hold a neutral face.", "good"), details


def on_capture(capture: Capture) -> tuple[Said, str]:
    if capture.simulated:
        return (SIMULATED_NOTICE, "caution"), capture.meeting
    return ("What no camera saw is the head model's guess; Unseen shows where.", "info"), capture.meeting

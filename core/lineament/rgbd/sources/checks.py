"""What usually keeps a Kinect rig from working, and the remedies."""

import os
import re
import sys
from collections import Counter
from pathlib import Path

SYSTEM = Path("/")
USB_MEMORY_MB_PER_DEVICE = 32
MICROSOFT, DEPTH_CAMERA, ASMEDIA = "045e", "097c", "0x1b21"  # USB and PCI identifiers
LEAST_OPENGL = (4, 4)

NO_SDK = "Live capture needs Microsoft's Azure Kinect SDK 1.4, and then: pip install pyk4a."
NO_DEVICE = "No Azure Kinect is connected. Check each one's USB 3 cable and its power supply."
CABLING = (
    "Run one 3.5 mm cable from each camera's Sync Out to the next one's Sync In, and leave the first Sync In free."
)
OWN_CONTROLLER = "Give each camera a USB 3 controller of its own, and not one by ASMedia."
UNPLUGGED = f"Check its USB and power cables, then start the rig again. {OWN_CONTROLLER}"
UDEV = "Copy the SDK's 99-k4a.rules to /etc/udev/rules.d, then unplug the cameras and plug them in again."
DEPTH_ENGINE = "The SDK's depth engine needs a display and OpenGL 4.4; without them it fails with error 204."


def why_not_opened() -> str:
    return udev_fault() or "Close any other program that uses it, such as the Azure Kinect Viewer."


def why_not_started(device_count: int) -> str:
    faults = memory_fault(device_count), display_fault(), controller_fault()
    return " ".join(filter(None, faults)) or f"{OWN_CONTROLLER} {DEPTH_ENGINE}"


def memory_fault(device_count: int) -> str | None:
    setting, wanted_mb = (
        SYSTEM / "sys/module/usbcore/parameters/usbfs_memory_mb",
        USB_MEMORY_MB_PER_DEVICE * device_count,
    )
    if device_count > 1 and setting.is_file() and 0 < (memory_mb := int(setting.read_text())) < wanted_mb:
        return (
            f"Linux gives USB {memory_mb} MB, too little for {device_count} cameras: "
            f"add usbcore.usbfs_memory_mb={wanted_mb} to the kernel's command line and restart."
        )
    return None


def usb_controllers() -> list[Path]:
    """The USB controller of each depth camera that Linux lists."""
    controllers = []
    for device in (SYSTEM / "sys/bus/usb/devices").glob("*/idProduct"):
        if (device.with_name("idVendor").read_text().strip(), device.read_text().strip()) == (MICROSOFT, DEPTH_CAMERA):
            controllers += [up.parent for up in device.resolve().parents if re.fullmatch(r"usb\d+", up.name)][:1]
    return controllers


def controller_fault() -> str | None:
    for controller, count in Counter(usb_controllers()).items():
        if count > 1:
            return f"{count} cameras share the USB controller {controller.name}. {OWN_CONTROLLER}"
        if (vendor := controller / "vendor").is_file() and vendor.read_text().strip() == ASMEDIA:
            return f"A camera is on the ASMedia controller {controller.name}. {OWN_CONTROLLER}"
    return None


def udev_fault() -> str | None:
    folders = ("etc/udev/rules.d", "lib/udev/rules.d", "usr/lib/udev/rules.d")
    if sys.platform != "linux" or any((SYSTEM / folder / "99-k4a.rules").is_file() for folder in folders):
        return None
    return f"Only root can use the cameras. {UDEV}"


def display_fault(opengl: str = "") -> str | None:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        return f"There is no display. {DEPTH_ENGINE}"
    version = re.search(r"(?:^|, )(\d+)\.(\d+)", opengl)
    if version and (int(version[1]), int(version[2])) < LEAST_OPENGL:
        return f"OpenGL is version {version[1]}.{version[2]}. {DEPTH_ENGINE}"
    return None

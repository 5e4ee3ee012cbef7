import sys

import pytest

from lineament.errors import LineamentError
from lineament.rgbd.fusion.fuse import fuse
from lineament.rgbd.rig import Rig
from lineament.rgbd.sources import kinect
from lineament.rgbd.sources.diagnosis import kinect_findings
from lineament.rgbd.sources.files import read_views
from lineament.rgbd.sources.kinect import open_kinects

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="these faults are Linux's")


def test_a_rig_is_keyed_by_serial_and_paired_by_time_whatever_the_order_of_its_devices(k4a):
    k4a.plug("B", True, True, drops_every=3)
    k4a.plug("C", False, True, blank_every=5)
    k4a.plug("A", True, False)
    with Rig(open_kinects()) as rig:
        roles = [(feed.sensor.serial, feed.role) for feed in rig.source.feeds]
        assert roles == [("C", "master"), ("A", "subordinate"), ("B", "subordinate")]
        moment = None
        for _ in range(12):
            moment = rig.next_moment(moment, 60)
            assert len({frame.time_us for frame in moment}) == 1
        assert rig.cameras[2].dropped > 0
    capture = fuse(moment)
    assert capture.coverage > 0.85 and not capture.simulated
    assert capture.frames[0].colour == k4a._bench.devices[0].jpeg


def test_one_device_needs_no_cable(k4a):
    k4a.plug("A", False, False)
    with Rig(open_kinects()) as rig:
        assert len(rig.next_moment(None, 60)) == 1


@pytest.mark.parametrize(
    ("jacks", "words"),
    [
        ([], "No Azure Kinect is connected"),
        ([(False, True), (False, False)], "Kinect 1: no sync cable"),
        ([(False, True), (False, True)], "Sync Out alone"),
        ([(True, False), (True, False)], "none can be the master"),
        ([(True, True), (True, True)], "none can be the master"),
    ],
)
def test_wrong_cabling_is_named(k4a, jacks, words):
    for serial, plugs in enumerate(jacks):
        k4a.plug(str(serial), *plugs)
    with pytest.raises(LineamentError, match=words):
        open_kinects()


def test_a_missing_sdk_gives_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyk4a", None)
    with pytest.raises(LineamentError, match="pip install pyk4a"):
        open_kinects()


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_a_failed_start_names_usb_memory_and_frees_every_device(k4a, tmp_path):
    k4a.plug("A", False, True)
    k4a.plug("B", True, False)
    k4a._bench.usb_memory_mb = 16
    write(tmp_path / "sys/module/usbcore/parameters/usbfs_memory_mb", "16\n")
    with pytest.raises(LineamentError, match=r"A did not start.*usbfs_memory_mb=64"):
        open_kinects()


@linux_only
def test_no_access_names_the_udev_rule(k4a):
    k4a.plug("A", False, False, permitted=False)
    with pytest.raises(LineamentError, match=r"99-k4a\.rules"):
        open_kinects()


@pytest.mark.parametrize(("fault", "words"), [("cable_works", "Sync Out"), ("gives_colour", "depth but no colour")])
def test_a_silent_camera_is_explained(k4a, monkeypatch, until, fault, words):
    monkeypatch.setattr(kinect, "MOST_SILENCE_S", 1.0)
    k4a._bench.first_frame_s = 0
    k4a.plug("A", False, True)
    k4a.plug("B", True, False, **{fault: False})
    with Rig(open_kinects()) as rig:
        until(lambda: rig.cameras[1].ended)
        assert words in rig.cameras[1].fault and rig.moment is None


def test_unplugging_loses_neither_the_recording_nor_the_other_camera(k4a, tmp_path, until):
    k4a.plug("A", False, True)
    loose = k4a.plug("B", True, False)
    with Rig(open_kinects()) as rig:
        rig.start_recording(tmp_path / "take")
        rig.next_moment(rig.next_moment(rig.next_moment(rig.moment, 60), 60), 60)
        loose.plugged = False
        until(lambda: rig.cameras[1].ended)
        assert "Kinect B has stopped. Check its USB" in rig.cameras[1].fault
        before = rig.cameras[0].frame
        until(lambda: rig.cameras[0].frame is not before)
    assert [frame.sensor.serial for frame in read_views([tmp_path / "take"])] == ["A", "B"]


@pytest.mark.parametrize(
    "settings",
    [
        lambda k: {"wired_sync_mode": k.WiredSyncMode.MASTER},
        lambda k: {"wired_sync_mode": k.WiredSyncMode.SUBORDINATE},
        lambda k: {"subordinate_delay_off_master_usec": 160},
        lambda k: {"depth_mode": k.DepthMode.WFOV_UNBINNED},
        lambda k: {"color_resolution": k.ColorResolution.RES_3072P},
        lambda k: {"color_format": k.ImageFormat.COLOR_NV12, "color_resolution": k.ColorResolution.RES_1080P},
    ],
)
def test_the_fake_refuses_what_a_device_would_and_stays_open(k4a, settings):
    k4a.plug("A", False, False)
    device = k4a.PyK4A(k4a.Config(**settings(k4a)), thread_safe=False)
    with pytest.raises(k4a.K4AException):
        device.start()
    device.close()


def plug_into(root, controller, port, vendor="0x8086"):
    """Lays a depth camera out as Linux's /sys does."""
    camera = root / "sys/devices" / controller / "usb2" / port
    write(camera / "idVendor", "045e\n")
    write(camera / "idProduct", "097c\n")
    write(root / "sys/devices" / controller / "vendor", vendor)
    (root / "sys/bus/usb/devices").mkdir(parents=True, exist_ok=True)
    (root / "sys/bus/usb/devices" / port).symlink_to(camera)


@linux_only
def test_doctor_finds_each_usual_fault(k4a, tmp_path, monkeypatch):
    k4a.plug("A", False, True)
    k4a.plug("B", True, False)
    write(tmp_path / "etc/udev/rules.d/99-k4a.rules")
    write(tmp_path / "sys/module/usbcore/parameters/usbfs_memory_mb", "0")  # no limit
    plug_into(tmp_path, "first", "2-1")
    assert {state for state, _ in kinect_findings("llvmpipe (LLVM 15.0.6), 4.5 (Core)").values()} == {"ok"}

    (tmp_path / "etc/udev/rules.d/99-k4a.rules").unlink()
    write(tmp_path / "sys/module/usbcore/parameters/usbfs_memory_mb", "16")
    plug_into(tmp_path, "second", "2-2", "0x1b21")
    faults = " ".join(text for state, text in kinect_findings("Old card, 3.3").values() if state == "FAULT")
    assert all(words in faults for words in ("usbfs_memory_mb", "ASMedia controller", "99-k4a", "version 3.3"))
    plug_into(tmp_path, "second", "2-3")
    monkeypatch.delenv("DISPLAY")
    findings = kinect_findings()
    assert "2 cameras share" in findings["USB ports"][1] and "no display" in findings["Depth"][1]


def test_doctor_finds_no_fault_where_there_is_no_rig(k4a):
    assert "FAULT" not in {state for state, _ in kinect_findings().values()}

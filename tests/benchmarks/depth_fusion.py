"""Fusion of real depth views against the vendor's scan, and its speed beside Open3D's registration.

python tests/benchmarks/depth_fusion.py ../shared/data/mannequin [--all] [--methods] [--speed]
"""

import argparse
import time
from itertools import product
from pathlib import Path

import numpy as np
import open3d as o3d
from scipy.spatial import KDTree

from lineament.head.camera import HEAD_CENTRE_MM
from lineament.rgbd.frames import moved
from lineament.rgbd.fusion.fuse import fuse, locate_heads
from lineament.rgbd.fusion.scan import scan_of
from lineament.rgbd.sources.stills import read_folder

registration = o3d.pipelines.registration
TARGET_PAIRS = [("16", "88"), ("00", "88")]
OPPOSITE_PAIRS = list(product(("00", "08", "16", "24", "32"), ("72", "80", "88")))
RADIUS_MM, COVERED_MM = 80.0, 3.0
VOXEL_MM = 5.0


def cloud(points_mm):
    return o3d.geometry.PointCloud(o3d.utility.Vector3dVector(np.asarray(points_mm, float)))


class Reference:
    """The vendor's scan, turned once into the head's frame with the help of a frontal view."""

    def __init__(self, folder):
        self.cloud = o3d.io.read_point_cloud(str(folder / "reference_mm.ply"))
        front = cloud(scan_of(fuse([read_folder(folder / "view56")])).vertices_mm)
        o3d.utility.random.seed(0)
        best = max((open3d_pose(front, self.cloud) for _ in range(3)), key=lambda result: result.fitness)
        self.cloud.transform(np.linalg.inv(best.transformation))
        points_mm = np.asarray(self.cloud.points)
        central = points_mm[np.hypot(points_mm[:, 0], points_mm[:, 1] + 30) < 25]
        self.nose_mm = central[central[:, 2].argmax()]
        self.face_mm = points_mm[np.linalg.norm(points_mm - self.nose_mm, axis=1) < RADIUS_MM]
        self.tree = KDTree(points_mm)

    def measure(self, points_mm):
        """After a rigid alignment: the median point-to-plane distance, and the share of the reference covered."""
        points_mm = points_mm - points_mm[np.argmax(points_mm[:, 2] - np.abs(points_mm[:, 0]))] * [0, 0, 1]
        points_mm = points_mm + self.nose_mm * [0, 0, 1]
        for reach_mm in (20, 8, 4):
            near = cloud(points_mm[np.linalg.norm(points_mm - self.nose_mm, axis=1) < RADIUS_MM][::3])
            fit = registration.registration_icp(
                near, self.cloud, reach_mm, np.eye(4), registration.TransformationEstimationPointToPlane()
            )
            points_mm = moved(points_mm, fit.transformation)
        near_mm = points_mm[np.linalg.norm(points_mm - self.nose_mm, axis=1) < RADIUS_MM]
        nearest = self.tree.query(near_mm)[1]
        gaps_mm = np.sum((near_mm - self.tree.data[nearest]) * np.asarray(self.cloud.normals)[nearest], axis=1)
        return np.median(np.abs(gaps_mm)), np.mean(KDTree(points_mm).query(self.face_mm)[0] < COVERED_MM)


def open3d_pose(source, target):
    """FPFH, RANSAC and point-to-plane ICP, with the settings of Open3D's tutorial on global registration."""
    search = o3d.geometry.KDTreeSearchParamHybrid
    thinned = [each.voxel_down_sample(VOXEL_MM) for each in (source, target)]
    for each in thinned:
        each.estimate_normals(search(2 * VOXEL_MM, 30))
    features = [registration.compute_fpfh_feature(each, search(5 * VOXEL_MM, 100)) for each in thinned]
    checks = [
        registration.CorrespondenceCheckerBasedOnEdgeLength(0.9),
        registration.CorrespondenceCheckerBasedOnDistance(1.5 * VOXEL_MM),
    ]
    rough = registration.registration_ransac_based_on_feature_matching(
        *thinned,
        *features,
        True,
        1.5 * VOXEL_MM,
        registration.TransformationEstimationPointToPoint(False),
        3,
        checks,
        registration.RANSACConvergenceCriteria(100_000, 0.999),
    )
    if not target.has_normals():
        target.estimate_normals(search(2 * VOXEL_MM, 30))
    return registration.registration_icp(
        source, target, 0.4 * VOXEL_MM, rough.transformation, registration.TransformationEstimationPointToPlane()
    )


def head_points(frame, pose):
    """Open3D is given the head already cut out, which is not counted in its time."""
    points_mm = (frame.sensor.depth.rays * frame.depth_mm[..., None]).reshape(-1, 3)
    return points_mm[np.linalg.norm(points_mm - moved(HEAD_CENTRE_MM, pose), axis=1) < 140]


def cpu_seconds(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times))


def compare_speed(name, frames, reference=None):
    capture = fuse(frames)
    first, *others = map(head_points, capture.frames, capture.poses)

    def peer():
        target = cloud(first)
        return [moved(points, open3d_pose(cloud(points), target).transformation) for points in others]

    ours_s, theirs_s = cpu_seconds(lambda: fuse(frames)), cpu_seconds(peer)
    print(f"{name}: {ours_s:.3f} s; Open3D {theirs_s:.3f} s; ratio {ours_s / theirs_s:.2f}", end="")
    print(f"; with the scan {cpu_seconds(lambda: scan_of(capture)) + ours_s:.3f} s", end="")
    if reference:
        merged_mm = moved(np.concatenate([first, *peer()]), np.linalg.inv(capture.poses[0]))
        print("; Open3D's result {:.2f} mm, {:.1%}".format(*reference.measure(merged_mm)), end="")
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mannequin", type=Path)
    parser.add_argument("--all", action="store_true", help="every pair from opposite sides")
    parser.add_argument("--methods", action="store_true", help="the paper's method and the baselines too")
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    reference = Reference(arguments.mannequin)
    for pair in OPPOSITE_PAIRS if arguments.all else TARGET_PAIRS:
        frames = [read_folder(arguments.mannequin / f"view{number}") for number in pair]
        capture, name = fuse(frames), " + ".join(f"view{number}" for number in pair)
        median_mm, covered = reference.measure(scan_of(capture).vertices_mm)
        print(f"{name}: median {median_mm:.2f} mm, covered {covered:.1%}, seam {capture.seam_mm:.2f} mm")
        if arguments.methods:
            from lineament.rgbd.fusion.paper import PLAIN_METHODS, fuse_plainly

            for method in PLAIN_METHODS:
                points_mm = fuse_plainly(frames, locate_heads(frames), method).scan.vertices_mm + reference.nose_mm
                print("    {}: median {:.2f} mm, covered {:.1%}".format(method, *reference.measure(points_mm)))
        if arguments.speed:
            compare_speed(name, frames, reference)
    if arguments.speed:
        from lineament.simulation.depth_sensor import film_views
        from lineament.simulation.people import invent_person

        for yaws_deg in ((-60, 60), (-45, 0, 45)):
            compare_speed(f"Simulated Kinects at {yaws_deg}", film_views(invent_person(1), yaws_deg, seed=1))


if __name__ == "__main__":
    main()

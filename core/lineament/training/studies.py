"""The known people on whom the built-in likelihood ratios are calibrated and tested."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from lineament.progress import Progress
from lineament.training.corpus import rows_of
from lineament.training.widening import filmed_again, one_clip, one_still, three_stills
from lineament.validation.datasets import Dataset, Sample, read_dataset


@dataclass(frozen=True)
class Study:
    """Every reference meets every probe. Studies of one source share their people."""

    source: str
    variant: str
    dataset: Dataset
    real_cameras: bool = False

    @property
    def name(self) -> str:
        return f"{self.source} {self.variant}".strip()


def simulated_studies(data: Path, split: str, work: Path, progress: Progress) -> list[Study]:
    """LFW's people have one mugshot each. CFP's have real profiles, so they come with one photograph and with three."""
    lfw, (cfp, cfp_with_profiles) = read_dataset(data / "lfw-cctv", split), _cfp(data / "cfp", split)
    nearest = tuple(probe for probe in lfw.probes if probe.condition == "near")
    one_each = tuple({probe.subject: probe for probe in nearest}.values())
    frontal_and_profile = tuple(probe for probe in cfp.probes if probe.path.stem.endswith("4"))
    filmings = {
        "lfw stills": (nearest, three_stills),
        "lfw clips": (one_each, one_clip),
        "cfp stills": (cfp.probes, three_stills),
        "cfp clips": (frontal_and_profile, one_clip),
        "cfp mugshots": (cfp.references, three_stills),
    }
    made = {
        name: filmed_again(*filmings[name], work / f"{name} {split}", progress.part(place / 5, (place + 1) / 5))
        for place, name in enumerate(filmings)
    }
    cfp_probes = cfp.probes + made["cfp stills"] + made["cfp clips"]
    poor_mugshots = made["cfp mugshots"][::4] + tuple(each.further[0] for each in cfp_with_profiles.references[::2])
    return [
        Study("lfw-cctv", "", lfw),
        Study("lfw-cctv", "filmed again", replace(lfw, probes=made["lfw stills"])),
        Study("lfw-cctv", "as clips", replace(lfw, probes=made["lfw clips"])),
        Study("cfp", "", replace(cfp, probes=cfp_probes)),
        Study("cfp", "with profiles", replace(cfp_with_profiles, probes=cfp_probes)),
        Study("cfp", "with poor or turned mugshots", replace(cfp, references=poor_mugshots, probes=cfp_probes)),
    ]


def real_studies(data: Path) -> list[Study]:
    return [
        Study("frmdb", "", read_dataset(data / "frmdb" / "images.csv"), real_cameras=True),
        Study("frmdb", "with profiles", read_dataset(data / "frmdb" / "with-profiles.csv"), real_cameras=True),
    ]


def stranger_groups(data: Path, split: str, work: Path, progress: Progress) -> dict[str, Dataset]:
    """FairFace's groups, as its authors labelled them. Each picture is a reference, a probe, and a filmed probe."""
    groups, pictures = defaultdict(set), []
    for row in rows_of(data / "fairface" / "labels.csv"):
        if row["split"] == split:
            people = {"female": "women", "male": "men"}[row["gender"]]
            groups[f"{row['ethnicity'].replace('_', ' ').title()} {people}"].add(row["path"])
            pictures.append(Sample(data / "fairface" / row["path"], row["path"], "sharp"))
    probes = (*pictures, *filmed_again(tuple(pictures), one_still, work / f"fairface {split}", progress))
    everyone = Dataset(data / "fairface", tuple(pictures), probes, split=split)
    return {name: everyone.only(groups[name]) for name in sorted(groups)}


def _cfp(folder: Path, split: str) -> tuple[Dataset, Dataset]:
    """The first frontal photograph is the mugshot, and the first two profiles may join it. The rest are probes."""
    people = [row["subject"] for row in rows_of(folder / "subjects.csv") if row["split"] == split]

    def photographs(person: str, *names: str) -> tuple[Sample, ...]:
        return tuple(Sample(folder / person / f"{name}.jpg", person, "sharp") for name in names)

    rest = "frontal_2", "frontal_3", "frontal_4", "profile_3", "profile_4"
    mugshots = tuple(sample for person in people for sample in photographs(person, "frontal_1"))
    probes = tuple(sample for person in people for sample in photographs(person, *rest))
    with_profiles = tuple(
        replace(each, further=photographs(each.subject, "profile_1", "profile_2")) for each in mugshots
    )
    return Dataset(folder, mugshots, probes, split=split), Dataset(folder, with_profiles, probes, split=split)

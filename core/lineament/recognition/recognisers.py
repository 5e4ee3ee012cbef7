"""The recognisers on offer, and how one is named: "builtin", "sface", "adaface=FOLDER", or a trained one's folder."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from lineament.errors import LineamentError
from lineament.progress import SILENT, Progress

if TYPE_CHECKING:
    from lineament.recognition.recogniser import Recogniser

BUILTIN = "builtin"
IMAGENET = "Apache-2.0 code; ImageNet weights"


@dataclass(frozen=True)
class Source:
    title: str
    licence: str
    repository: str = ""  # on Hugging Face
    file: str = "model.safetensors"
    sha256: str | None = None  # of the published file
    architecture: str | None = None  # timm's name. Such a network knows nothing of faces until it is trained.

    @property
    def needs_training(self) -> bool:
        return self.architecture is not None

    @property
    def trains_as_siamese(self) -> bool:
        return bool(self.repository) and self.file.endswith(".safetensors")


RECOGNISERS = {
    BUILTIN: Source("Built-in (dlib's ResNet, tuned for CCTV)", "CC0, with Apache-2.0 changes"),
    "adaface": Source(
        "AdaFace IR-101",
        "research only",
        "minchul/cvlface_adaface_ir101_webface12m",
        sha256="2ea535a43877bd3de8091903935c783ce335be66a9f8917fae9a7a18ae4bbf56",
    ),
    "auraface": Source(
        "AuraFace",
        "Apache-2.0",
        "fal/AuraFace-v1",
        "glintr100.onnx",
        "a7933ea5330113b01c9b60351d8f4c33003f145d8470ac5f0e52ee2effe25c60",
    ),
    "sface": Source(
        "SFace",
        "Apache-2.0",
        "opencv/face_recognition_sface",
        "face_recognition_sface_2021dec.onnx",
        "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
    ),
    "mobilenet": Source(
        "Siamese MobileNetV3-Small",
        IMAGENET,
        "timm/mobilenetv3_small_100.lamb_in1k",
        architecture="mobilenetv3_small_100",
    ),
    "xception": Source("Siamese Xception", IMAGENET, "timm/xception.tf_in1k", architecture="legacy_xception"),
    "vgg19": Source("Siamese VGG19", IMAGENET, "timm/vgg19.tv_in1k", architecture="vgg19"),
}


def split_name(recogniser: str) -> tuple[str | None, Path | None]:
    """The name in RECOGNISERS, if any, and the folder, if any."""
    name, _, folder = recogniser.partition("=")
    if name in RECOGNISERS and not (name == BUILTIN and folder):
        return name, Path(folder).expanduser().resolve() if folder else None
    if not Path(recogniser).is_dir():
        raise LineamentError(f"{recogniser}: not a trained recogniser's folder, nor one of {', '.join(RECOGNISERS)}.")
    return None, Path(recogniser).resolve()


def load_recogniser(recogniser: str | Path = BUILTIN, progress: Progress = SILENT) -> "Recogniser":
    from lineament.models.store import ensure_models
    from lineament.recognition import backbones

    name, folder = split_name(str(recogniser))
    ensure_models(progress)
    progress.report(1, "Loading the recogniser")
    if name == BUILTIN:
        return _builtin()
    if name is not None:
        return backbones.published_recogniser(name, folder, progress)
    assert folder is not None
    if (folder / backbones.DESCRIPTION_FILE).is_file():
        return backbones.read_siamese(folder)
    from lineament.recognition.builtin import read_builtin

    return read_builtin(folder, str(folder))


@lru_cache(1)
def _builtin() -> "Recogniser":
    from lineament.recognition.builtin import read_builtin
    from lineament.recognition.weights import SHIPPED

    return read_builtin(SHIPPED, BUILTIN)

"""The recognisers on offer, and how one is named: "basic", "sface", "adaface=FOLDER", or a trained one's folder."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from lineament.errors import LineamentError
from lineament.models.store import ensure_models, is_installed
from lineament.progress import SILENT, Progress

if TYPE_CHECKING:
    from lineament.recognition.recogniser import Recogniser

BUILTIN = "builtin"  # the better of these two that is installed
STANDARD, BASIC = BUILTIN_SYSTEMS = "standard", "basic"
STANDARD_MODEL = "recogniser"  # its published weights, in the model store
HOW_TO_GET_STANDARD = "Run 'lineament models fetch', or 'lineament models import FOLDER' with Espressif's file."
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
    BUILTIN: Source("The best built-in one that is installed", "MIT or Apache-2.0"),
    STANDARD: Source("Espressif's MobileFaceNet, tuned for CCTV by Lineament", "MIT, with Apache-2.0 changes"),
    BASIC: Source("Lineament's own network, taught by Espressif's MobileFaceNet", "Apache-2.0"),
    "adaface": Source(
        "AdaFace IR-101, by Kim, Jain and Liu",
        "research only",
        "minchul/cvlface_adaface_ir101_webface12m",
        sha256="2ea535a43877bd3de8091903935c783ce335be66a9f8917fae9a7a18ae4bbf56",
    ),
    "auraface": Source(
        "AuraFace, by fal",
        "Apache-2.0",
        "fal/AuraFace-v1",
        "glintr100.onnx",
        "a7933ea5330113b01c9b60351d8f4c33003f145d8470ac5f0e52ee2effe25c60",
    ),
    "sface": Source(
        "SFace, from OpenCV",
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


def best_builtin() -> str:
    return STANDARD if is_installed(STANDARD_MODEL) else BASIC


def require_standard() -> None:
    """It is never fetched unasked, since the basic system can do the job."""
    if not is_installed(STANDARD_MODEL):
        raise LineamentError(f"The standard system is not installed on this computer. {HOW_TO_GET_STANDARD}")


def resolved(recogniser: str) -> str:
    """A result names the system that made it, never `builtin`."""
    return best_builtin() if recogniser == BUILTIN else recogniser


def system_notice() -> str:
    if best_builtin() == STANDARD:
        return "The standard recognition system is in use."
    return f"The basic recognition system is in use. The standard one errs less. {HOW_TO_GET_STANDARD}"


def title_of(recogniser: str) -> str:
    """For the name in a result. Only versions up to 0.2.0 wrote `builtin` there."""
    if recogniser == BUILTIN:
        return "The system of Lineament 0.2.0: dlib's ResNet, by Davis King, tuned for CCTV by Lineament"
    source = RECOGNISERS.get(recogniser.partition("=")[0])
    return source.title if source else "A network that the laboratory trained"


def load_recogniser(recogniser: str | Path = BUILTIN, progress: Progress = SILENT) -> "Recogniser":
    name, folder = split_name(resolved(str(recogniser)))
    if name == STANDARD:
        require_standard()
    ensure_models(progress)
    progress.report(1, "Loading the recogniser")
    if name in BUILTIN_SYSTEMS and folder is None:
        return _shipped(name)
    from lineament.recognition import backbones
    from lineament.recognition.builtin import read_builtin

    if name is not None and name not in BUILTIN_SYSTEMS:
        return backbones.published_recogniser(name, folder, progress)
    assert folder is not None
    if name is None and (folder / backbones.DESCRIPTION_FILE).is_file():
        return backbones.read_siamese(folder)
    system = name or best_builtin()
    return read_builtin(system, folder, f"{system}={folder}")


@cache
def _shipped(system: str) -> "Recogniser":
    from lineament.recognition.builtin import read_builtin
    from lineament.recognition.weights import SHIPPED

    return read_builtin(system, SHIPPED, system)

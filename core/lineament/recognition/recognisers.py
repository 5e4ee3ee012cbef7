"""The recognisers on offer, and how one is named: "basic", "sface", "adaface=FOLDER", or a trained one's folder."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from lineament.errors import LineamentError
from lineament.models.store import is_installed

BUILTIN = "builtin"  # the better of these two that is installed
STANDARD, BASIC = BUILTIN_RECOGNISERS = "standard", "basic"
STANDARD_MODEL = "recogniser"  # its published weights, in the model store
HOW_TO_GET_STANDARD = "Run 'lineament models fetch', or 'lineament models import FOLDER' with Espressif's file."
TRAINED = "trained"  # in a portable name, for a laboratory's own
IMAGENET = "Apache-2.0 code; ImageNet weights"


@dataclass(frozen=True)
class Source:
    """Where a recogniser comes from."""

    title: str
    licence: str
    loader: str = "lineament.recognition.backbones:published_recogniser"  # takes the name, a folder and a progress
    repository: str = ""  # on Hugging Face
    file: str = "model.safetensors"
    sha256: str | None = None  # of the published file
    architecture: str | None = None  # timm's name. Such a network knows nothing of faces until it is trained.
    pixel_scale: tuple[float, float] = (127.5, 127.5)  # an ONNX network gets (level - the first) / the second

    @property
    def needs_training(self) -> bool:
        return self.architecture is not None

    @property
    def trains_as_siamese(self) -> bool:
        return bool(self.repository) and self.file.endswith(".safetensors")


BUILTIN_LOADER = "lineament.recognition.builtin:load_builtin"
RECOGNISERS = {
    BUILTIN: Source("The best built-in one that is installed", "MIT or Apache-2.0", BUILTIN_LOADER),
    STANDARD: Source(
        "Espressif's MobileFaceNet, tuned for CCTV by Lineament", "MIT, with Apache-2.0 changes", BUILTIN_LOADER
    ),
    BASIC: Source("Lineament's own network, taught by Espressif's MobileFaceNet", "Apache-2.0", BUILTIN_LOADER),
    "adaface": Source(
        "AdaFace IR-101, by Kim, Jain and Liu",
        "research only",
        repository="minchul/cvlface_adaface_ir101_webface12m",
        sha256="2ea535a43877bd3de8091903935c783ce335be66a9f8917fae9a7a18ae4bbf56",
    ),
    "auraface": Source(
        "AuraFace, by fal",
        "Apache-2.0",
        repository="fal/AuraFace-v1",
        file="glintr100.onnx",
        sha256="a7933ea5330113b01c9b60351d8f4c33003f145d8470ac5f0e52ee2effe25c60",
    ),
    "sface": Source(
        "SFace, from OpenCV",
        "Apache-2.0",
        repository="opencv/face_recognition_sface",
        file="face_recognition_sface_2021dec.onnx",
        pixel_scale=(0.0, 1.0),
        sha256="0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
    ),
    "mobilenet": Source(
        "Siamese MobileNetV3-Small",
        IMAGENET,
        repository="timm/mobilenetv3_small_100.lamb_in1k",
        architecture="mobilenetv3_small_100",
    ),
    "xception": Source(
        "Siamese Xception", IMAGENET, repository="timm/xception.tf_in1k", architecture="legacy_xception"
    ),
    "vgg19": Source("Siamese VGG19", IMAGENET, repository="timm/vgg19.tv_in1k", architecture="vgg19"),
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
    """It is never fetched unasked, since the basic recogniser can do the job."""
    if not is_installed(STANDARD_MODEL):
        raise LineamentError(f"The standard recogniser is not installed on this computer. {HOW_TO_GET_STANDARD}")


def resolved(recogniser: str) -> str:
    """A result names the recogniser that made it, never `builtin`."""
    return best_builtin() if recogniser == BUILTIN else recogniser


def recogniser_notice() -> str:
    if best_builtin() == STANDARD:
        return "The standard recogniser is in use."
    return f"The basic recogniser is in use. The standard one errs less. {HOW_TO_GET_STANDARD}"


def title_of(recogniser: str) -> str:
    """For the name in a result. Only versions up to 0.2.0 wrote `builtin` there."""
    if recogniser == BUILTIN:
        return "Lineament 0.2.0's: dlib's ResNet, by Davis King, tuned for CCTV by Lineament"
    source = RECOGNISERS.get(recogniser.partition("=")[0])
    return source.title if source else "A network that the laboratory trained"


def portable_name(recogniser: str) -> str:
    """As results and calibrations store it: with a folder's own name, but not where it lies."""
    name, _, folder = recogniser.partition("=")
    if name not in RECOGNISERS and name != TRAINED:
        name, folder = TRAINED, recogniser
    return f"{name}={PureWindowsPath(folder).name}" if folder else name  # which splits at either kind of slash

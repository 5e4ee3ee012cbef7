"""Whoever signs a report. The signing library is loaded only when a signature is made."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from lineament.errors import LineamentError
from lineament.report.keys import Key, holder_of, unlocked
from lineament.report.layout import Place
from lineament.report.verification import verify_report

if TYPE_CHECKING:
    from lineament.report.services import Services
    from lineament.report.signing import Signed


@dataclass(frozen=True)
class Signatory:
    """A key, and the services that make its signature last."""

    key: Key
    timestamp_url: str | None
    certificate_authority: str

    def __post_init__(self) -> None:
        if self.timestamp_url and urlsplit(self.timestamp_url).scheme not in ("http", "https"):
            raise LineamentError(f"{self.timestamp_url}: a timestamp server's address starts with http:// or https://.")

    def identity(self) -> tuple[str, str]:
        """The holder's name and the certificate's fingerprint. Refuses a key that cannot sign."""
        with unlocked(self.key) as signer:
            return holder_of(signer.signing_cert), signer.signing_cert.sha256.hex()  # type: ignore[union-attr]

    def sign(self, pdf: bytes, places: dict[str, Place] | None, path: Path) -> "Signed":
        """As the examiner where `places` are given for the signatures, and otherwise as the verifier."""
        from lineament.report.signing import add_countersignature, certify

        with unlocked(self.key) as signer:
            services = self._services()
            signed = certify(pdf, places, signer, services) if places else add_countersignature(pdf, signer, services)
        check_verifies(signed.pdf, path)
        return signed

    def _services(self) -> "Services | None":
        from lineament.report.services import Services
        from lineament.report.signatures import read_trust_roots

        files = [Path(self.certificate_authority)] if self.certificate_authority else []
        return Services(self.timestamp_url, read_trust_roots(files)) if self.timestamp_url else None


def check_verifies(pdf: bytes, path: Path) -> None:
    if failed := next((check for check in verify_report(pdf).checks if check.passed is False), None):
        raise LineamentError(f"{path}: fails verification, so nothing was written. {failed.detail}")

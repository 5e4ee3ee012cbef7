"""PAdES signatures: the examiner's, which certifies the report, and the verifier's.

With a timestamp server they are B-LTA (ETSI EN 319 142-1): timestamped, then given their certificates and revocation
data, and then timestamped again with those.
"""

from datetime import UTC, datetime
from io import BytesIO
from ssl import SSLCertVerificationError
from typing import NamedTuple

from asn1crypto.x509 import Certificate
from pyhanko.pdf_utils.content import PdfContent
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.pdf_utils.layout import AxisAlignment, BoxConstraints, SimpleBoxLayoutRule
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign import PdfSignatureMetadata, PdfSigner, PdfTimeStamper, Signer, fields
from pyhanko.sign.general import SigningError
from pyhanko.sign.signers.pdf_byterange import BuildProps
from pyhanko.sign.timestamps import TimestampRequestError
from pyhanko.sign.validation import DocumentSecurityStore
from pyhanko.stamp import StaticStampStyle
from reportlab.pdfgen.canvas import Canvas

from lineament.errors import LineamentError
from lineament.report.fonts import REGULAR, TYPESETTING, loaded
from lineament.report.keys import holder_of
from lineament.report.layout import EXAMINER, SIGNATURE_SIZE, VERIFIER, Place
from lineament.report.services import FAILURES, Services
from lineament.report.signatures import SEALED_BY, TIMESTAMPED, seal_of
from lineament.report.text import LABEL, STRONG_CELL, draw_text

NO_REVOCATION_DATA = "No revocation data could be had for {}, so a later check of that will need its authority's list."


class Signed(NamedTuple):
    """A PDF with a new signature."""

    pdf: bytes
    cautions: list[str]  # for the signer


def certify(pdf: bytes, places: dict[str, Place], signer: Signer, services: Services | None) -> Signed:
    """Signs as the examiner, and leaves the verifier's field as the only change that is allowed."""
    writer = IncrementalPdfFileWriter(BytesIO(pdf))
    for name, place in places.items():
        fields.append_signature_field(writer, fields.SigFieldSpec(name, on_page=place.page, box=place.box))
    return _sign(writer, EXAMINER, signer, services)


def add_countersignature(pdf: bytes, signer: Signer, services: Services | None) -> Signed:
    return _sign(IncrementalPdfFileWriter(BytesIO(pdf)), VERIFIER, signer, services)


def _sign(writer: IncrementalPdfFileWriter, field: str, signer: Signer, services: Services | None) -> Signed:
    seal = seal_of([signer.signing_cert, *signer.cert_registry], signer.get_signature_mechanism_for_digest("sha256"))
    reason = "Author of this report" if field == EXAMINER else "Second examiner's countersignature"
    metadata = PdfSignatureMetadata(
        field,
        md_algorithm="sha256",
        subfilter=fields.SigSeedSubFilter.PADES,
        certify=field == EXAMINER,
        docmdp_permissions=fields.MDPPerm.FILL_FORMS,
        reason=reason + TIMESTAMPED if services else reason,
        app_build_props=BuildProps(SEALED_BY, seal),
    )
    look = StaticStampStyle(
        background=_Appearance(signer.signing_cert),
        background_layout=SimpleBoxLayoutRule(AxisAlignment.ALIGN_MIN, AxisAlignment.ALIGN_MIN),
        border_width=0,
    )
    try:
        pdf = PdfSigner(metadata, signer, timestamper=services, stamp_style=look).sign_pdf(writer).getvalue()
        return _archived(pdf, signer, services) if services else Signed(pdf, [])
    except SigningError as error:
        raise LineamentError(f"The report could not be signed: {error}.") from error
    except (TimestampRequestError, *FAILURES) as error:
        if not services:
            raise
        advice = "Check its address, or sign without one"
        if isinstance(getattr(error, "reason", None), SSLCertVerificationError):
            advice = "Its certificate is not trusted here: give its authority in the laboratory's settings"
        raise LineamentError(
            f"{services.url}: the server gave no timestamp, so nothing was signed. {advice}."
        ) from error


def _archived(pdf: bytes, signer: Signer, services: Services) -> Signed:
    certificates = services.chains_with([signer.signing_cert, *signer.cert_registry])
    data, writer = services.revocation_data(certificates), IncrementalPdfFileWriter(BytesIO(pdf))
    DocumentSecurityStore.supply_dss_in_writer(writer, None, certs=certificates, crls=data.lists, ocsps=data.answers)
    archived = PdfTimeStamper(services).timestamp_pdf(writer, "sha256").getvalue()
    return Signed(archived, [NO_REVOCATION_DATA.format(holder_of(each)) for each in data.unanswered])


class _Appearance(PdfContent):
    """What a printed copy shows of a signature. It is set in the report's fonts, which hold any name."""

    def __init__(self, certificate: Certificate) -> None:
        super().__init__(box=BoxConstraints(*SIGNATURE_SIZE))
        (width, height), self.page = SIGNATURE_SIZE, BytesIO()
        fingerprint = certificate.sha256.hex()
        issuer = certificate.issuer.native.get("common_name", certificate.issuer.human_friendly)
        lines = [
            (holder_of(certificate), STRONG_CELL),
            (f"Signed digitally on {datetime.now(UTC):%Y-%m-%d at %H:%M} UTC", LABEL),
            ("Self-signed certificate" if certificate.self_issued else f"Certificate from {issuer}", LABEL),
            (f"SHA-256 {fingerprint[:32]}…", LABEL),
        ]
        with TYPESETTING:
            canvas = Canvas(self.page, SIGNATURE_SIZE, initialFontName=loaded(REGULAR).fontName)
            for number, (text, style) in enumerate(lines):
                draw_text(canvas, 8, height - 15 - 11.5 * number, text, style, width - 12)
            canvas.save()

    def render(self) -> bytes:
        self.resources.xobject["/Appearance"] = self._ensure_writer.import_page_as_xobject(PdfFileReader(self.page))
        return b"/Appearance Do"

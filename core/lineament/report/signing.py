"""PAdES signatures: the examiner's, which certifies the report, and the verifier's."""

from datetime import UTC, datetime
from io import BytesIO

from aiohttp import ClientError
from asn1crypto.x509 import Certificate
from pyhanko.pdf_utils.content import PdfContent
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.pdf_utils.layout import AxisAlignment, BoxConstraints, SimpleBoxLayoutRule
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign import PdfSignatureMetadata, PdfSigner, Signer, fields
from pyhanko.sign.general import SigningError
from pyhanko.sign.signers.pdf_byterange import BuildProps
from pyhanko.sign.timestamps import HTTPTimeStamper, TimestampRequestError
from pyhanko.stamp import StaticStampStyle
from reportlab.pdfgen.canvas import Canvas

from lineament.errors import LineamentError
from lineament.report.fonts import REGULAR, TYPESETTING, loaded
from lineament.report.keys import holder_of
from lineament.report.layout import EXAMINER, SIGNATURE_SIZE, VERIFIER, Place
from lineament.report.signatures import SEALED_BY, TIMESTAMPED, seal_of
from lineament.report.text import LABEL, STRONG_CELL, draw_text

TIMESTAMP_TIMEOUT_S = 20


def certify(pdf: bytes, places: dict[str, Place], signer: Signer, timestamp_url: str | None) -> bytes:
    """Signs as the examiner, and leaves the verifier's field as the only change that is allowed."""
    writer = IncrementalPdfFileWriter(BytesIO(pdf))
    for name, place in places.items():
        fields.append_signature_field(writer, fields.SigFieldSpec(name, on_page=place.page, box=place.box))
    return _sign(writer, EXAMINER, signer, timestamp_url)


def add_countersignature(pdf: bytes, signer: Signer, timestamp_url: str | None) -> bytes:
    return _sign(IncrementalPdfFileWriter(BytesIO(pdf)), VERIFIER, signer, timestamp_url)


def _sign(writer: IncrementalPdfFileWriter, field: str, signer: Signer, timestamp_url: str | None) -> bytes:
    seal = seal_of([signer.signing_cert, *signer.cert_registry], signer.get_signature_mechanism_for_digest("sha256"))
    reason = "Author of this report" if field == EXAMINER else "Second examiner's countersignature"
    metadata = PdfSignatureMetadata(
        field,
        md_algorithm="sha256",
        subfilter=fields.SigSeedSubFilter.PADES,
        certify=field == EXAMINER,
        docmdp_permissions=fields.MDPPerm.FILL_FORMS,
        reason=reason + TIMESTAMPED * bool(timestamp_url),
        app_build_props=BuildProps(SEALED_BY, seal),
    )
    look = StaticStampStyle(
        background=_Appearance(signer.signing_cert),
        background_layout=SimpleBoxLayoutRule(AxisAlignment.ALIGN_MIN, AxisAlignment.ALIGN_MIN),
        border_width=0,
    )
    server = HTTPTimeStamper(timestamp_url, timeout=TIMESTAMP_TIMEOUT_S) if timestamp_url else None
    try:
        return PdfSigner(metadata, signer, timestamper=server, stamp_style=look).sign_pdf(writer).getvalue()
    except SigningError as error:
        raise LineamentError(f"The report could not be signed: {error}.") from error
    except (TimestampRequestError, ClientError, OSError, ValueError) as error:
        if not server:
            raise
        advice = "Check its address, or sign without one"
        raise LineamentError(
            f"{timestamp_url}: the server gave no timestamp, so nothing was signed. {advice}."
        ) from error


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

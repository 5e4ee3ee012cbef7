"""Judges a report's signatures: whether each is intact, whether it is valid, and whether it is trusted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import Any

from asn1crypto import algos, cms
from asn1crypto.x509 import Certificate
from pyhanko.keys import load_certs_from_pemder_data
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.diff_analysis import ModificationLevel
from pyhanko.sign.validation import (
    EmbeddedPdfSignature,
    KeyUsageConstraints,
    SignatureCoverageLevel,
    validate_pdf_signature,
    validate_pdf_timestamp,
)
from pyhanko_certvalidator import ValidationContext

from lineament.case.audit import sha256_of
from lineament.errors import LineamentError
from lineament.files import MAX_TEXT_BYTES, read_within
from lineament.report.keys import holder_of, unfitness

SEALED_BY = "Lineament"
TIMESTAMPED = ", with a timestamp"  # ends the signed reason, since CMS leaves the timestamp itself unsigned
UNUSUAL_ENVELOPE = "bytes of the signature's own envelope were changed"


@dataclass(frozen=True)
class Signature:
    field: str  # "Examiner", "Verifier", or a timestamp's
    is_timestamp: bool
    holder: str
    fingerprint: str  # SHA-256 of the certificate
    time: datetime | None
    time_source: str
    not_intact: str | None  # each of these three: the cause, or None where all is well
    not_valid: str | None
    not_trusted: str | None


def read_trust_roots(paths: Iterable[Path]) -> list[Certificate]:
    roots = []
    for path in paths:
        content = read_within(path, MAX_TEXT_BYTES, "certificates")
        try:
            roots += [root for root in load_certs_from_pemder_data(content) if root.native]
        except Exception as error:  # the parser raises errors of a dozen kinds
            raise LineamentError(f"{path}: not a certificate in PEM or DER form.") from error
    return roots


def seal_of(certificates: Iterable[Certificate], algorithm: algos.SignedDigestAlgorithm) -> str:
    """CMS leaves these unsigned, so their hash goes into the signed part of the PDF."""
    return sha256_of(b"".join(sorted({part.dump() for part in (*certificates, algorithm)})))


def judge_signatures(pdf: bytes, roots: Sequence[Certificate] = ()) -> list[Signature]:
    """In the order of signing. Uses no network. A PDF whose structure is broken raises errors of many kinds."""
    embedded = sorted(PdfFileReader(BytesIO(pdf)).embedded_signatures, key=lambda found: found.signed_revision)
    later: list[EmbeddedPdfSignature | None] = [*embedded[1:], None]
    return [_judge(pdf, signature, following, roots) for signature, following in zip(embedded, later, strict=False)]


def _judge(
    pdf: bytes, signature: EmbeddedPdfSignature, following: EmbeddedPdfSignature | None, roots: Sequence[Certificate]
) -> Signature:
    is_timestamp, certificate = signature.sig_object_type == "/DocTimeStamp", signature.signer_cert
    status = _validate(signature, roots)
    stamp = status if is_timestamp else status.timestamp_validity
    if stamp and stamp.trusted and not status.trusted:  # the certificate may have expired since
        status = _validate(signature, roots, stamp.timestamp)
    time = stamp.timestamp if stamp else signature.self_reported_timestamp
    if stamp is None:
        time_source = "by the signer's own clock"
    else:
        time_source = f"by the timestamp of {holder_of(stamp.signing_cert)}, {'' if stamp.trusted else 'not '}trusted"

    if not status.valid:
        not_valid: str | None = "the signature was not made with the certificate's key"
    elif stamp and not (stamp.intact and stamp.valid):
        not_valid = "the timestamp does not belong to the signature"
    else:
        not_valid = unfitness(certificate, time or datetime.now(UTC))

    if status.trusted:
        not_trusted = None
    elif roots:
        not_trusted = "the certificate does not lead to any of the trust roots given, or it has expired"
    elif certificate.self_issued:
        not_trusted = "the certificate is self-signed, so it does not prove who signed"
    else:
        not_trusted = "no trust roots were given, so who signed has not been checked"

    changes = _changes(pdf, signature, following) if status.intact else iter(["the signed bytes were changed"])
    not_intact = next(changes, None)
    if stamp is None and str(signature.sig_object.get("/Reason")).endswith(TIMESTAMPED):
        not_intact = not_intact or "the signature's timestamp was removed"
    holder, fingerprint = holder_of(certificate), certificate.sha256.hex()
    return Signature(
        signature.field_name, is_timestamp, holder, fingerprint, time, time_source, not_intact, not_valid, not_trusted
    )


def _validate(signature: EmbeddedPdfSignature, roots: Sequence[Certificate], moment: datetime | None = None) -> Any:
    context = ValidationContext(trust_roots=list(roots), moment=moment, allow_fetching=False)
    if signature.sig_object_type == "/DocTimeStamp":
        return validate_pdf_timestamp(signature, context)
    return validate_pdf_signature(signature, context, key_usage_settings=KeyUsageConstraints(key_usage=set()))


def _changes(pdf: bytes, signature: EmbeddedPdfSignature, following: EmbeddedPdfSignature | None) -> Iterator[str]:
    """What differs outside the signed bytes. Stricter than PAdES, which lets some things be appended."""
    if following is None and signature.coverage != SignatureCoverageLevel.ENTIRE_FILE:
        yield "something was appended after the last signature"
    if following is not None and not _only_signed_since(signature, following):
        yield "something other than a countersignature or a timestamp was appended"
    _, start, end, _ = signature.byte_range
    envelope = cms.ContentInfo.load(bytes(signature.pkcs7_content))
    digits = envelope.dump().hex().encode().ljust(end - start - 2, b"0")
    if pdf[start + 1 : end - 1] not in (digits, digits.upper()) or not _is_regular(envelope):
        yield UNUSUAL_ENVELOPE
    maker = signature.sig_object.get("/Prop_Build", {}).get("/App", {})
    seal = seal_of(_certificates_in(envelope), signature.signer_info["signature_algorithm"])
    if maker.get("/Name") == f"/{SEALED_BY}" and maker.get("/REx") != seal:
        yield UNUSUAL_ENVELOPE


def _certificates_in(envelope: cms.ContentInfo) -> list[Certificate]:
    return [choice.chosen for choice in envelope["content"]["certificates"] if choice.name == "certificate"]


def _only_signed_since(signature: EmbeddedPdfSignature, following: EmbeddedPdfSignature) -> bool:
    def description(revision: int | None) -> dict[str, Any]:
        reader = signature.reader
        trailer = reader.trailer_view if revision is None else reader.get_historical_resolver(revision).trailer_view
        return {key: trailer["/Info"].get(key) for key in ("/Title", "/Author", "/Subject")}

    level = getattr(signature.diff_result, "modification_level", ModificationLevel.OTHER)
    return (
        signature.coverage == SignatureCoverageLevel.ENTIRE_REVISION
        and following.signed_revision == signature.signed_revision + 1
        and level <= ModificationLevel.FORM_FILLING
        and description(signature.signed_revision) == description(None)
    )


def _is_regular(envelope: cms.ContentInfo) -> bool:
    """Whether the fields that CMS leaves unsigned have the only values that RFC 5652 allows them."""
    data = envelope["content"]
    [signer] = data["signer_infos"]
    content_type = data["encap_content_info"]["content_type"].native
    by_issuer = signer["sid"].name == "issuer_and_serial_number"
    issuers = [certificate.issuer.dump() for certificate in _certificates_in(envelope)]
    unsigned = list(signer["unsigned_attrs"] or ())
    algorithm = signer["signature_algorithm"]
    return (
        envelope["content_type"].native == "signed_data"
        and (len(data), len(signer)) == (6, 7)  # the parser keeps any field that it does not know as an extra one
        and signer["version"].native == ("v1" if by_issuer else "v3")
        and data["version"].native == ("v1" if by_issuer and content_type == "data" else "v3")
        and [digest.native for digest in data["digest_algorithms"]] == [signer["digest_algorithm"].native]
        and signer["digest_algorithm"]["parameters"].native is None
        and (algorithm["parameters"].native is None or algorithm.signature_algo == "rsassa_pss")
        and (not by_issuer or signer["sid"].chosen["issuer"].dump() in issuers)
        and all(extra["type"].native == "signature_time_stamp_token" for extra in unsigned)
        and all(_is_regular(token) for extra in unsigned for token in extra["values"])
    )

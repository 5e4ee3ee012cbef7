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

from lineament.base.files import MAX_TEXT_BYTES, read_within, sha256_of
from lineament.errors import LineamentError
from lineament.report.keys import holder_of, unfitness
from lineament.report.revocation import Standing, standing_of, with_embedded
from lineament.report.services import RevocationData

SEALED_BY = "Lineament"
TIMESTAMPED = ", with a timestamp"  # ends the signed reason, since CMS leaves the timestamp itself unsigned
UNUSUAL_ENVELOPE = "bytes of the signature's own envelope were changed"


@dataclass(frozen=True)
class Signature:
    """What was found of one signature, or of one timestamp on the whole document."""

    field: str  # "Examiner", "Verifier", or a timestamp's
    is_timestamp: bool
    holder: str
    fingerprint: str  # SHA-256 of the certificate
    time: datetime | None
    time_source: str
    not_intact: str | None  # each of these three: the cause, or None where all is well
    not_valid: str | None
    not_trusted: str | None
    standing: Standing  # by the revocation data, where the certificate leads to a trust root
    lapsed: datetime | None  # when the certificate expired, if it has and nothing proves that the signature is older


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


def judge_signatures(
    pdf: bytes, roots: Sequence[Certificate] = (), supplied: RevocationData | None = None
) -> list[Signature]:
    """In the order of signing. Uses no network. A PDF whose structure is broken raises errors of many kinds."""
    reader = PdfFileReader(BytesIO(pdf))
    trust = _Trust(roots, *with_embedded(reader, supplied or RevocationData()))
    embedded = sorted(reader.embedded_signatures, key=lambda found: found.signed_revision)
    later: list[EmbeddedPdfSignature | None] = [*embedded[1:], None]
    return [_judge(pdf, signature, following, trust) for signature, following in zip(embedded, later, strict=False)]


@dataclass(frozen=True)
class _Trust:
    roots: Sequence[Certificate]
    certificates: Sequence[Certificate]  # that the PDF holds, to build chains from
    revocation_data: RevocationData

    def status_of(self, signature: EmbeddedPdfSignature, moment: datetime) -> Any:
        """As things stood at that moment, revocation apart."""
        context = ValidationContext(
            trust_roots=list(self.roots), other_certs=self.certificates, moment=moment, revocation_mode="none"
        )
        if signature.sig_object_type == "/DocTimeStamp":
            return validate_pdf_timestamp(signature, context)
        return validate_pdf_signature(signature, context, key_usage_settings=KeyUsageConstraints(key_usage=set()))

    def standing_of(self, status: Any) -> Standing:
        return standing_of(status.validation_path, self.revocation_data) if status.trusted else Standing()


def _judge(
    pdf: bytes, signature: EmbeddedPdfSignature, following: EmbeddedPdfSignature | None, trust: _Trust
) -> Signature:
    """A signature is judged as of its signing, so that it outlives its certificate and its timestamp server's."""
    is_timestamp, certificate = signature.sig_object_type == "/DocTimeStamp", signature.signer_cert
    status = trust.status_of(signature, datetime.now(UTC))
    stamp = status if is_timestamp else status.timestamp_validity
    time = stamp.timestamp if stamp else signature.self_reported_timestamp
    if time and trust.roots:
        status = trust.status_of(signature, time)
        stamp = status if is_timestamp else status.timestamp_validity
    # Whoever holds a revoked server's key can state any time.
    is_proven = bool(stamp and stamp.trusted and not trust.standing_of(stamp).revoked)
    if stamp is None:
        time_source = "by the signer's own clock"
    else:
        time_source = f"by the timestamp of {holder_of(stamp.signing_cert)}, {'' if is_proven else 'not '}trusted"

    if not status.valid:
        not_valid: str | None = "the signature was not made with the certificate's key"
    elif stamp and not (stamp.intact and stamp.valid):
        not_valid = "the timestamp does not belong to the signature"
    else:
        not_valid = unfitness(certificate, time or datetime.now(UTC))

    changes = _changes(pdf, signature, following) if status.intact else iter(["the signed bytes were changed"])
    not_intact = next(changes, None)
    if stamp is None and str(signature.sig_object.get("/Reason")).endswith(TIMESTAMPED):
        not_intact = not_intact or "the signature's timestamp was removed"
    standing = trust.standing_of(status)
    lapsed = not is_proven and datetime.now(UTC) > certificate.not_valid_after
    return Signature(
        field=signature.field_name,
        is_timestamp=is_timestamp,
        holder=holder_of(certificate),
        fingerprint=certificate.sha256.hex(),
        time=time,
        time_source=time_source,
        not_intact=not_intact,
        not_valid=not_valid,
        not_trusted=_why_not_trusted(status, standing, time if is_proven else None, trust),
        standing=standing,
        lapsed=certificate.not_valid_after if lapsed else None,
    )


def _why_not_trusted(status: Any, standing: Standing, proven_time: datetime | None, trust: _Trust) -> str | None:
    if standing.revoked and not proven_time:
        return f"a certificate was revoked on {standing.revoked:%Y-%m-%d}, and no trusted timestamp predates that"
    if standing.revoked and proven_time and standing.revoked <= proven_time:
        return f"a certificate was revoked on {standing.revoked:%Y-%m-%d}, before the signature was made"
    if status.trusted:
        return None
    if trust.roots:
        return "at the time of signing, the certificate did not lead to any of the trust roots given"
    if status.signing_cert.self_issued:
        return "the certificate is self-signed, so it does not prove who signed"
    return "no trust roots were given, so who signed has not been checked"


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

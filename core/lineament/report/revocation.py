"""Reads what revocation data says of a chain of certificates. It uses no network."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from asn1crypto import crl, ocsp, pem
from asn1crypto.x509 import Certificate
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko_certvalidator import ValidationContext
from pyhanko_certvalidator.errors import CRLValidationError, OCSPValidationError, RevokedError
from pyhanko_certvalidator.path import ValidationPath
from pyhanko_certvalidator.revinfo.validate_crl import verify_crl
from pyhanko_certvalidator.revinfo.validate_ocsp import verify_ocsp_response

from lineament.base.files import MAX_TEXT_BYTES, read_within
from lineament.errors import LineamentError
from lineament.report.services import RevocationData


@dataclass(frozen=True)
class Standing:
    """Of a whole chain."""

    revoked: datetime | None = None  # the earliest of any of its certificates
    checked: datetime | None = None  # up to when every one of them is vouched for; None if one is not


def read_revocation_files(paths: Iterable[Path]) -> RevocationData:
    data = RevocationData()
    for path in paths:
        content = read_within(path, MAX_TEXT_BYTES, "revocation data")
        try:
            parts = [der for *_, der in pem.unarmor(content, multiple=True)] if pem.detect(content) else [content]
            for der in parts:
                _add_parsed(der, data)
        except Exception as error:  # the parser raises errors of a dozen kinds
            raise LineamentError(f"{path}: neither a revocation list nor an OCSP response.") from error
    return data


def with_embedded(reader: PdfFileReader, supplied: RevocationData) -> tuple[list[Certificate], RevocationData]:
    """The certificates in a PDF's Document Security Store, and its revocation data beside what was supplied."""
    store = reader.root["/DSS"] if "/DSS" in reader.root else {}  # noqa: SIM401 - `get` would not follow a reference

    def streams(name: str) -> list[bytes]:
        return [reference.get_object().data for reference in (store[name] if name in store else ())]  # noqa: SIM401

    lists, answers = map(crl.CertificateList.load, streams("/CRLs")), map(ocsp.OCSPResponse.load, streams("/OCSPs"))
    data = RevocationData([*supplied.lists, *lists], [*supplied.answers, *answers])
    return list(map(Certificate.load, streams("/Certs"))), data


def standing_of(path: ValidationPath, data: RevocationData) -> Standing:
    """Checks every certificate of the path but its root."""
    revocations, vouched = [], []
    while path.pkix_len:
        statements = list(_statements_on(path, data))
        revocations += [revoked for _, revoked in statements if revoked]
        vouched.append(max((issued for issued, _ in statements), default=None))
        if path.pkix_len == 1:
            break
        path = path.copy_and_drop_leaf()
    times = [time for time in vouched if time]
    return Standing(min(revocations, default=None), min(times) if times and len(times) == len(vouched) else None)


def _add_parsed(der: bytes, data: RevocationData) -> None:
    with suppress(ValueError, TypeError):
        if (answer := ocsp.OCSPResponse.load(der)).native["response_status"] == "successful":
            data.answers.append(answer)
            return
    listing = crl.CertificateList.load(der)
    _ = listing["tbs_cert_list"]["this_update"].native  # parsing is lazy
    data.lists.append(listing)


def _statements_on(path: ValidationPath, data: RevocationData) -> Iterator[tuple[datetime, datetime | None]]:
    """For the path's last certificate: when each authentic statement was made, and the revocation that it gives.

    Each is judged as of its own date. Years later it has long run out, and is still true of its time.
    """
    root, *others = path.iter_certs(include_root=True)
    statements: list[tuple[datetime, Any, list, list]] = [
        *((each["tbs_cert_list"]["this_update"].native, verify_crl, [each], []) for each in data.lists),
        *((_date_of(each), verify_ocsp_response, [], [each]) for each in data.answers),
    ]
    for issued, verify, lists, answers in statements:
        context = ValidationContext(trust_roots=[root], other_certs=others, moment=issued, crls=lists, ocsps=answers)
        try:
            asyncio.run(verify(others[-1], path, context))
        except RevokedError as revocation:
            yield issued, revocation.revocation_dt
        except (CRLValidationError, OCSPValidationError):  # about another certificate, or not authentic
            continue
        else:
            yield issued, None


def _date_of(answer: ocsp.OCSPResponse) -> datetime:
    return answer.basic_ocsp_response["tbs_response_data"]["responses"][0]["this_update"].native

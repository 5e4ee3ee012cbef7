"""Asks a timestamp server for the time, and certificate authorities whether their certificates stand.

Only hashes and serial numbers are sent. Requests go through the machine's proxy.
"""

import ssl
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from urllib.parse import urlsplit
from urllib.request import HTTPSHandler, Request, build_opener

from asn1crypto import crl, ocsp, tsp
from asn1crypto.x509 import Certificate
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.x509 import load_der_x509_certificate
from cryptography.x509.ocsp import OCSPRequestBuilder
from pyhanko.sign.timestamps import TimeStamper

TIMEOUT_S = 20
MOST_REPLY_BYTES = 64 * 2**20  # a large authority's revocation list
FAILURES = (OSError, HTTPException, ValueError, TypeError, KeyError)  # of the network, or of parsing a reply


@dataclass
class RevocationData:
    """What authorities have said of their certificates."""

    lists: list[crl.CertificateList] = field(default_factory=list)
    answers: list[ocsp.OCSPResponse] = field(default_factory=list)
    unanswered: list[Certificate] = field(default_factory=list)  # those that were asked about in vain


class Services(TimeStamper):
    """`authorities` are trusted for HTTPS beside the system's own."""

    def __init__(self, timestamp_url: str, authorities: Sequence[Certificate]) -> None:
        super().__init__()
        self.url, self._authorities = timestamp_url, authorities
        context = ssl.create_default_context()
        for authority in authorities:
            context.load_verify_locations(cadata=authority.dump())
        self._opener = build_opener(HTTPSHandler(context=context))

    async def async_request_tsa_response(self, req: tsp.TimeStampReq) -> tsp.TimeStampResp:
        return tsp.TimeStampResp.load(self._ask(self.url, req.dump(), "application/timestamp-query"))

    def chains_with(self, certificates: Iterable[Certificate]) -> list[Certificate]:
        """These, the timestamp server's, and those of the laboratory's authorities that issued any of them."""
        found = {each.sha256: each for each in (*certificates, *self.cert_registry)}
        for _ in self._authorities:  # each pass can add one more link
            issuers = [each.issuer for each in found.values()]
            found |= {each.sha256: each for each in self._authorities if each.subject in issuers}
        return list(found.values())

    def revocation_data(self, certificates: Sequence[Certificate]) -> RevocationData:
        """From the addresses that the certificates give. One that does not answer is passed over."""
        data = RevocationData()
        for certificate in (each for each in certificates if not each.self_issued):
            issuer = next((each for each in certificates if each.subject == certificate.issuer), None)
            if answer := issuer and self._answer_on(certificate, issuer):
                data.answers.append(answer)
            elif not (listing := self._list_for(certificate)):
                data.unanswered.append(certificate)
            elif listing.dump() not in [held.dump() for held in data.lists]:
                data.lists.append(listing)
        return data

    def _answer_on(self, certificate: Certificate, issuer: Certificate) -> ocsp.OCSPResponse | None:
        for url in certificate.ocsp_urls:
            with suppress(*FAILURES):
                subject, authority = (load_der_x509_certificate(each.dump()) for each in (certificate, issuer))
                request = OCSPRequestBuilder().add_certificate(subject, authority, hashes.SHA1()).build()  # RFC 5019
                question = request.public_bytes(serialization.Encoding.DER)
                answer = ocsp.OCSPResponse.load(self._ask(url, question, "application/ocsp-request"))
                if answer.native["response_status"] == "successful":
                    return answer
        return None

    def _list_for(self, certificate: Certificate) -> crl.CertificateList | None:
        for point in certificate.crl_distribution_points:
            with suppress(*FAILURES):
                listing = crl.CertificateList.load(self._ask(point.url or ""))
                if listing.issuer == certificate.issuer:
                    return listing
        return None

    def _ask(self, url: str, content: bytes | None = None, kind: str = "") -> bytes:
        if urlsplit(url).scheme not in ("http", "https"):
            raise ValueError("only HTTP is spoken")
        request = Request(url, content, {"Content-Type": kind} if content else {})
        with self._opener.open(request, timeout=TIMEOUT_S) as reply:
            return reply.read(MOST_REPLY_BYTES)

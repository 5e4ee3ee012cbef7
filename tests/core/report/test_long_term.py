"""Signatures that must still be judged rightly years later. Every server here is a mock on this machine."""

import asyncio
import ssl
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from ipaddress import ip_address
from threading import Thread

import pytest
from asn1crypto import tsp
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, pkcs12
from cryptography.x509 import ocsp
from pyhanko.pdf_utils.reader import PdfFileReader
from time_machine import travel

from lineament.base.laboratory import Laboratory
from lineament.errors import LineamentError
from lineament.report.export import countersign, export_report
from lineament.report.verification import verify_file

DAY = timedelta(days=1)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in "http_proxy", "https_proxy", "no_proxy", "all_proxy":
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@contextmanager
def serving(answer, context=None):
    """`answer` takes a request's path and body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            reply = answer(self.path, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(200 if reply else 404)
            self.end_headers()
            self.wfile.write(reply or b"")

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"{'https' if context else 'http'}://127.0.0.1:{server.server_port}"
        server.shutdown()


def stamping(timestamper):
    return lambda _, body: asyncio.run(timestamper.async_request_tsa_response(tsp.TimeStampReq.load(body))).dump()


def parts_of(key):
    return pkcs12.load_key_and_certificates(key.path.read_bytes(), key.passphrase.encode())[:2]


def revocation_list(authority, issued, revoked=None, key=None, signing_key=None):
    builder = x509.CertificateRevocationListBuilder(authority.name, issued, issued + 7 * DAY)
    if revoked:
        entry = x509.RevokedCertificateBuilder(parts_of(key)[1].serial_number, revoked).build()
        builder = builder.add_revoked_certificate(entry)
    return builder.sign(signing_key or authority.key, hashes.SHA256()).public_bytes(Encoding.DER)


def trust_of(verification):
    return next(check for check in verification.checks if check.name.startswith("Examiner") and "trusted" in check.name)


@pytest.fixture(scope="module")
def reports(tmp_path_factory, made_up_in, authority, timestamper):
    """One with a timestamp and one without, and the key that signed both."""
    folder, key = tmp_path_factory.mktemp("lasting"), authority.issue("Lasting")
    with made_up_in(folder).case() as case, serving(stamping(timestamper)) as url:
        export_report(case, folder / "stamped.pdf", key, timestamp_url=url, laboratory=Laboratory())
        export_report(case, folder / "plain.pdf", key, laboratory=Laboratory())
    return folder / "stamped.pdf", folder / "plain.pdf", key


def test_a_report_outlives_every_certificate(reports, authority):
    stamped, plain, _ = reports
    with travel(datetime.now(UTC) + 3650 * DAY):
        proven, claimed = (verify_file(report, trust_roots=[authority.root]) for report in (stamped, plain))
    assert proven.passed and proven.headline.endswith("and trusted.")
    assert "timestamp of Test Clock, trusted" in proven.checks[0].detail
    assert claimed.passed and trust_of(claimed).passed is None and "no trusted timestamp" in trust_of(claimed).detail


@pytest.mark.parametrize(("days_after_signing", "stamped_stands"), [(-0.5, False), (5, True)])
def test_a_revocation_counts_unless_the_signature_is_proven_older(
    reports, authority, tmp_path, days_after_signing, stamped_stands
):
    *files, key = reports
    now, listing = datetime.now(UTC), tmp_path / "later.crl"
    listing.write_bytes(revocation_list(authority, now + 10 * DAY, now + days_after_signing * DAY, key))
    with travel(now + 3650 * DAY):
        stamped, plain = (verify_file(file, trust_roots=[authority.root], revocations=[listing]) for file in files)
    assert (stamped.passed, plain.passed) == (stamped_stands, False)
    assert "revoked" in trust_of(stamped).detail and "revoked" in trust_of(plain).detail


def test_a_list_that_the_authority_did_not_sign_counts_for_nothing(reports, authority, tmp_path):
    stamped, _, key = reports
    now, listing = datetime.now(UTC), tmp_path / "forged.crl"
    listing.write_bytes(revocation_list(authority, now, now - DAY / 2, key, signing_key=parts_of(key)[0]))
    checked = verify_file(stamped, trust_roots=[authority.root], revocations=[listing])
    assert checked.passed and "Revocation was not checked" in trust_of(checked).detail
    with pytest.raises(LineamentError, match="neither a revocation list"):
        verify_file(stamped, trust_roots=[authority.root], revocations=[key.path])


@pytest.mark.parametrize("kind", ["/CRLs", "/OCSPs"])
def test_revocation_data_is_embedded_under_an_archive_timestamp(case, authority, timestamper, tmp_path, kind, tool):
    def answer(path, body):
        now = datetime.now(UTC) - timedelta(minutes=1)
        if path == "/list":
            return revocation_list(authority, now)
        if path == "/status":
            good = ocsp.OCSPCertStatus.GOOD, now, now + DAY, None, None
            reply = ocsp.OCSPResponseBuilder().add_response(
                parts_of(key)[1], authority.certificate, hashes.SHA1(), *good
            )
            reply = reply.responder_id(ocsp.OCSPResponderEncoding.HASH, authority.certificate)
            return reply.sign(authority.key, hashes.SHA256()).public_bytes(Encoding.DER) if kind == "/OCSPs" else None
        return stamping(timestamper)(path, body)

    report = tmp_path / "report.pdf"
    with serving(answer) as url:
        point = x509.DistributionPoint([x509.UniformResourceIdentifier(f"{url}/list")], None, None, None)
        responder = x509.AccessDescription(x509.OID_OCSP, x509.UniformResourceIdentifier(f"{url}/status"))
        addresses = [x509.CRLDistributionPoints([point]), x509.AuthorityInformationAccess([responder])]
        key = authority.issue("With addresses", extensions=addresses)
        cautions = export_report(case, report, key, timestamp_url=url)
        countersign(report, report, authority.issue("Second"), case=case, timestamp_url=url)
    assert [caution for caution in cautions if "Test Clock" not in caution] == []
    reader = PdfFileReader(BytesIO(report.read_bytes()))
    assert len(reader.root["/DSS"][kind]) == 1
    assert [each.sig_object_type for each in reader.embedded_signatures].count("/DocTimeStamp") == 2
    with travel(datetime.now(UTC) + 3650 * DAY):
        checked = verify_file(report, trust_roots=[authority.root])
    assert checked.passed and "had not been revoked" in trust_of(checked).detail
    assert tool("pdfsig", "-nocert", report).count("Signature is Valid") == 2


def test_the_machine_s_proxy_is_used(case, own_key, timestamper, tmp_path, monkeypatch):
    asked = []

    def relay(path, body):
        asked.append(path)
        return stamping(timestamper)(path, body)

    with serving(lambda *_: None) as server, serving(relay) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        export_report(case, tmp_path / "report.pdf", own_key, timestamp_url=f"{server}/time")
    assert set(asked) == {f"{server}/time"}


def test_the_laboratory_s_own_authority_is_trusted_for_https(case, own_key, authority, timestamper, tmp_path):
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    private, certificate = parts_of(authority.issue("Server", extensions=[address]))
    pem = private.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + certificate.public_bytes(
        Encoding.PEM
    )
    (tmp_path / "server.pem").write_bytes(pem)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem")
    with serving(stamping(timestamper), context) as url:
        with pytest.raises(LineamentError, match="give its authority in the laboratory's settings"):
            export_report(case, tmp_path / "report.pdf", own_key, timestamp_url=url)
        laboratory = Laboratory(certificate_authority=str(authority.root))
        export_report(case, tmp_path / "report.pdf", own_key, timestamp_url=url, laboratory=laboratory)
    assert verify_file(tmp_path / "report.pdf").passed

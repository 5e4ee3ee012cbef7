"""A small certificate authority, a timestamp server on this machine, and one signed report."""

import asyncio
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from asn1crypto import tsp
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import pkcs12

from lineament.base.laboratory import Laboratory
from lineament.report.export import export_report
from lineament.report.keys import KeyFile, make_self_signed_key, unlocked

NEVER_CRITICAL = x509.CRLDistributionPoints, x509.AuthorityInformationAccess


class Authority:
    def __init__(self, folder):
        self.folder, self.key, self.name = folder, rsa.generate_private_key(65537, 2048), self._name("Test Root")
        self.certificate = self._certify(self.name, self.key, (-99, 99), [x509.BasicConstraints(True, None)])
        self.root = folder / "root.pem"
        self.root.write_bytes(self.certificate.public_bytes(serialization.Encoding.PEM))

    def issue(self, name, days=(-1, 30), extensions=None, elliptic=False):
        key = ec.generate_private_key(ec.SECP256R1()) if elliptic else rsa.generate_private_key(65537, 2048)
        extensions = [x509.KeyUsage(True, True, *[False] * 7)] if extensions is None else extensions
        certificate = self._certify(self._name(name), key, days, extensions)
        encryption = serialization.BestAvailableEncryption(b"secret")
        path = self.folder / f"{name}.p12"
        path.write_bytes(pkcs12.serialize_key_and_certificates(None, key, certificate, [self.certificate], encryption))
        return KeyFile(path, "secret")

    def _name(self, name):
        return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])

    def _certify(self, name, key, days, extensions):
        start, end = (datetime.now(UTC) + timedelta(days=count) for count in days)
        builder = x509.CertificateBuilder(self.name, name, key.public_key(), x509.random_serial_number())
        for extension in extensions:
            builder = builder.add_extension(extension, critical=not isinstance(extension, NEVER_CRITICAL))
        return builder.not_valid_before(start).not_valid_after(end).sign(self.key, hashes.SHA256())


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def own_key(tmp_path_factory):
    path = tmp_path_factory.mktemp("key") / "own.p12"
    make_self_signed_key(path, "Ζωή 王", "Northshire Police", "pass phrase é")
    return KeyFile(path, "pass phrase é")


@pytest.fixture(scope="session")
def timestamper(authority):
    from pyhanko.sign.timestamps import DummyTimeStamper

    usage = x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.TIME_STAMPING])
    with unlocked(authority.issue("Test Clock", extensions=[usage])) as signer:
        return DummyTimeStamper(signer.signing_cert, signer.signing_key)


@pytest.fixture(scope="session")
def timestamp_url(timestamper):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = tsp.TimeStampReq.load(self.rfile.read(int(self.headers["Content-Length"])))
            reply = asyncio.run(timestamper.async_request_tsa_response(request)).dump()
            self.send_response(500 if self.path == "/down" else 200)
            self.send_header("Content-Type", "text/html" if self.path == "/down" else "application/timestamp-reply")
            self.end_headers()
            self.wfile.write(reply if self.path == "/" else b"nonsense")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def signed_report(tmp_path_factory, made_up_in, authority):
    """Signed with a certificate from the authority. Its case lies beside it. Do not change either."""
    folder = tmp_path_factory.mktemp("signed")
    with made_up_in(folder).case() as case:
        export_report(case, folder / "report.pdf", authority.issue("Ada Byrne"), laboratory=Laboratory())
    return folder / "report.pdf"


@pytest.fixture
def tool():
    """Runs an outside program that checks our work, and returns what it printed."""

    def run(name, *arguments):
        if not shutil.which(name):
            pytest.skip(f"needs {name}")
        return subprocess.run([name, *arguments], capture_output=True, text=True, check=True).stdout

    return run

"""The examiner's signing key: a PKCS#12 file or a PKCS#11 token."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lineament.base.files import write_whole
from lineament.errors import LineamentError

if TYPE_CHECKING:
    from asn1crypto.x509 import Certificate
    from pyhanko.sign import Signer

SELF_SIGNED_WARNING = (
    "A self-signed key shows that a report has not changed since it was signed. It does not prove who signed it: "
    "anyone can make one in any name. Give its fingerprint to those who rely on your reports by another route, "
    "or use a key that your organisation issued."
)
SELF_SIGNED_DAYS = 5 * 365
MAX_KEY_FILE_BYTES = 2**20


@dataclass(frozen=True)
class KeyFile:
    """A key and its certificate in a PKCS#12 file."""

    path: Path
    passphrase: str = field(repr=False)


@dataclass(frozen=True)
class Token:
    """A key on a smart card or another PKCS#11 device."""

    module: Path  # the maker's PKCS#11 library
    pin: str = field(repr=False)
    token_label: str = ""  # needed where there are several tokens
    key_label: str = ""  # and several certificates on it


Key = KeyFile | Token


def make_self_signed_key(path: Path, name: str, organisation: str, passphrase: str) -> str:
    """Writes a new PKCS#12 file that only its owner can read. Returns the certificate's SHA-256 fingerprint."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.hazmat.primitives.serialization import pkcs12

    if path.exists():
        raise LineamentError(f"{path}: already exists, and a key is never overwritten. Choose another name.")
    if not name.strip() or not passphrase:
        raise LineamentError(f"{path}: a key needs its owner's name and a passphrase.")
    parts = {x509.NameOID.COMMON_NAME: name.strip(), x509.NameOID.ORGANIZATION_NAME: organisation.strip()}
    try:
        subject = x509.Name([x509.NameAttribute(kind, text) for kind, text in parts.items() if text])
    except ValueError as error:
        raise LineamentError(f"{path}: a certificate holds a name of 64 bytes at most. Shorten it.") from error
    _check_name(subject.public_bytes(), path)
    key, start = rsa.generate_private_key(65537, 3072), datetime.now(UTC) - timedelta(hours=1)
    signing_and_non_repudiation = x509.KeyUsage(True, True, *[False] * 7)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + timedelta(days=SELF_SIGNED_DAYS))
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(signing_and_non_repudiation, critical=True)
        .sign(key, hashes.SHA256())
    )
    encryption = serialization.BestAvailableEncryption(passphrase.encode())
    write_whole(path, pkcs12.serialize_key_and_certificates(b"Lineament", key, certificate, None, encryption))
    return certificate.fingerprint(hashes.SHA256()).hex()


@contextmanager
def unlocked(key: Key) -> Iterator["Signer"]:
    """Refuses a wrong secret, and a certificate that may not sign today."""
    if isinstance(key, KeyFile):
        yield _fit_to_sign(_file_signer(key), key.path)
    else:
        with _token_signer(key) as signer:
            yield _fit_to_sign(signer, key.module)


def holder_of(certificate: "Certificate") -> str:
    subject = certificate.subject.native
    named = [str(subject[part]) for part in ("common_name", "organization_name") if part in subject]
    return " ".join((", ".join(named) or certificate.subject.human_friendly).split())


def unfitness(certificate: "Certificate", moment: datetime) -> str | None:
    """Why the certificate could not sign at that moment."""
    usage = certificate.key_usage_value
    if moment > certificate.not_valid_after:
        return f"the certificate expired on {certificate.not_valid_after:%Y-%m-%d}"
    if moment < certificate.not_valid_before:
        return f"the certificate is not valid until {certificate.not_valid_before:%Y-%m-%d %H:%M} UTC"
    if usage is not None and not usage.native & {"non_repudiation", "digital_signature"}:
        return "the certificate's key usage does not allow signing documents"
    return None


def _check_name(encoded: bytes, source: Path) -> None:
    """Verifiers compare names by RFC 4518, which forbids some."""
    from asn1crypto.x509 import Name

    try:
        _ = Name.load(encoded).hashable
    except ValueError as error:
        cause = (
            "a certificate's name cannot hold rare symbols, or mix right-to-left script with other letters or numbers"
        )
        raise LineamentError(f"{source}: {cause}.") from error


def _fit_to_sign(signer: "Signer", source: Path) -> "Signer":
    certificate: Certificate = signer.signing_cert
    _check_name(certificate.subject.dump(), source)
    if cause := unfitness(certificate, datetime.now(UTC)):
        raise LineamentError(f"{source}: {cause}. Use another key.")
    return signer


def _file_signer(key: KeyFile) -> "Signer":
    from pyhanko.sign import SimpleSigner

    if not key.path.is_file() or key.path.stat().st_size > MAX_KEY_FILE_BYTES:
        raise LineamentError(f"{key.path}: {'not a PKCS#12 key file' if key.path.exists() else 'no such key file'}.")
    passphrase = key.passphrase.encode(errors="surrogateescape") or None
    try:
        return SimpleSigner.load_pkcs12_data(key.path.read_bytes(), (), passphrase)
    except ValueError as error:
        raise LineamentError(f"{key.path}: wrong passphrase, or not a PKCS#12 key file.") from error
    except AttributeError as error:  # pyHanko's answer to a missing part
        raise LineamentError(f"{key.path}: must hold both a private key and its certificate.") from error


@contextmanager
def _token_signer(token: Token) -> Iterator["Signer"]:
    import pkcs11
    from asn1crypto.x509 import Certificate
    from pkcs11 import Attribute, Mechanism, ObjectClass
    from pyhanko.sign.pkcs11 import PKCS11Signer

    try:
        present = pkcs11.lib(str(token.module)).get_tokens(token_flags=pkcs11.TokenFlag.TOKEN_INITIALIZED)
        device = _the_one("token", [(found.label, found) for found in present], token.token_label, token)
        with device.open(user_pin=token.pin) as session:
            private = list(session.get_objects({Attribute.CLASS: ObjectClass.PRIVATE_KEY}))
            keys = {key[Attribute.ID]: key for key in private}
            stored = list(session.get_objects({Attribute.CLASS: ObjectClass.CERTIFICATE}))
            with_keys = [(item[Attribute.LABEL], item) for item in stored if item[Attribute.ID] in keys]
            chosen = _the_one("certificate with a key", with_keys, token.key_label, token)
            chain = [Certificate.load(item[Attribute.VALUE]) for item in stored if item[Attribute.ID] not in keys]
            certificate = Certificate.load(chosen[Attribute.VALUE])
            key, offered = keys[chosen[Attribute.ID]], device.slot.get_mechanisms()
            yield PKCS11Signer(
                session,
                signing_cert=certificate,
                key_id=chosen[Attribute.ID],
                ca_chain=chain,
                # Many tokens only sign a hash with an elliptic curve, and do not make it.
                use_raw_mechanism=certificate.public_key.algorithm == "ec" and Mechanism.ECDSA in offered,
                base_sign_kwargs={"pin": token.pin} if _asks_for_pin_each_time(key) else {},
            )
    except (pkcs11.PinIncorrect, pkcs11.PinLenRange) as error:
        raise LineamentError(f"{token.module}: wrong PIN. A token locks itself after a few.") from error
    except pkcs11.PKCS11Error as error:
        cause = str(error) or type(error).__name__
        raise LineamentError(f"{token.module}: the token cannot be used ({cause}).") from error


def _asks_for_pin_each_time(key: Any) -> bool:
    """As a PIV card's slot 9c does: PKCS#11 then wants a login between C_SignInit and C_Sign."""
    import pkcs11

    try:
        return bool(key[pkcs11.Attribute.ALWAYS_AUTHENTICATE])
    except pkcs11.AttributeTypeInvalid:  # a token from before PKCS#11 2.20
        return False


def _the_one(kind: str, labelled: list[tuple[str, Any]], wanted: str, token: Token) -> Any:
    fitting = [item for label, item in labelled if wanted in ("", label)]
    if len(fitting) != 1:
        labels = ", ".join(label for label, _ in labelled)
        advice = f"give the label of one {kind}: {labels}" if labels else f"no {kind} was found"
        raise LineamentError(f"{token.module}: {advice}.")
    return fitting[0]

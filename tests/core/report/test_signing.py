import os
import re
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from asn1crypto import cms
from cryptography import x509
from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import PdfSignatureMetadata, PdfSigner, PdfTimeStamper

from lineament.errors import LineamentError
from lineament.report.export import countersign, export_report
from lineament.report.keys import KeyFile, Token, make_self_signed_key, unlocked
from lineament.report.verification import NOT_COUNTERSIGNED, verify_file, verify_report
from lineament_app.cli import main


def findings(verification):
    return {check.name: check.passed for check in verification.checks if "signed by" not in check.name}


def three(role, trusted):
    return {f"{role}: intact": True, f"{role}: valid": True, f"{role}: {'not ' * (trusted is None)}trusted": trusted}


def test_a_self_signed_report_passes_and_is_not_trusted(case, own_key, tmp_path, monkeypatch, capsys, tool):
    case.close()
    report = str(tmp_path / "report.pdf")
    monkeypatch.setenv("LINEAMENT_KEY_PASSPHRASE", own_key.passphrase)
    assert main(["report", str(case.path), "--out", report, "--key", str(own_key.path)]) == 0
    assert main(["verify", report]) == 0
    assert "not trusted. The certificate is self-signed" in capsys.readouterr().out
    assert main(["verify", str(case.path), "--report", report]) == 0
    assert "agrees with its report" in capsys.readouterr().out
    assert findings(verify_file(Path(report))) == three("Examiner", None)
    assert "DRAFT" not in tool("pdftotext", report, "-")
    tool("qpdf", "--check", report)
    outside = tool("pdfsig", "-nocert", report)
    assert "Signature is Valid" in outside and "ETSI.CAdES.detached" in outside and "Total document signed" in outside


def test_trust_comes_only_from_the_roots_given(case, signed_report, authority, own_key, tmp_path):
    with unlocked(own_key) as signer:
        (tmp_path / "other.der").write_bytes(signer.signing_cert.dump())
    assert findings(verify_file(signed_report)) == three("Examiner", None)
    assert findings(verify_file(signed_report, trust_roots=[authority.root])) == three("Examiner", True)
    assert findings(verify_file(signed_report, trust_roots=[tmp_path / "other.der"])) == three("Examiner", False)
    export_report(case, tmp_path / "own.pdf", own_key)
    assert findings(verify_file(tmp_path / "own.pdf", trust_roots=[tmp_path / "other.der"])) == three("Examiner", True)
    with pytest.raises(LineamentError, match="not a certificate"):
        verify_file(signed_report, trust_roots=[own_key.path])


def test_a_countersignature_and_timestamps_leave_the_first_signature_intact(
    signed_report, authority, timestamp_url, timestamper, tmp_path, tool
):
    signed_report = Path(shutil.copy(signed_report, tmp_path))  # away from its case, which would log this
    twice, key = tmp_path / "twice.pdf", authority.issue("Ben Okafor", extensions=[], elliptic=True)
    countersign(signed_report, twice, key, timestamp_url=timestamp_url)
    verification = verify_file(twice, trust_roots=[authority.root])
    assert findings(verification) == three("Examiner", True) | three("Verifier", True) | three(
        "Archive timestamp", True
    )
    assert "timestamp of Test Clock, trusted" in verification.checks[4].detail
    assert twice.read_bytes().startswith(signed_report.read_bytes())
    assert NOT_COUNTERSIGNED not in str(verification) and NOT_COUNTERSIGNED in str(verify_file(signed_report))
    with pytest.raises(LineamentError, match="already countersigned"):
        countersign(twice, twice, authority.issue("Third"))
    with pytest.raises(LineamentError, match="made the first signature"):
        countersign(signed_report, twice, KeyFile(authority.folder / "Ada Byrne.p12", "secret"))
    stamped = PdfTimeStamper(timestamper).timestamp_pdf(IncrementalPdfFileWriter(BytesIO(twice.read_bytes())), "sha256")
    assert verify_report(stamped.getvalue()).passed
    assert tool("pdfsig", "-nocert", twice).count("Signature is Valid") == 2
    tool("qpdf", "--check", twice)


def test_a_stripped_timestamp_fails(case, own_key, timestamp_url, tmp_path):
    export_report(case, tmp_path / "report.pdf", own_key, timestamp_url=timestamp_url)
    pdf = (tmp_path / "report.pdf").read_bytes()
    start, end, rest = map(int, re.search(rb"/ByteRange \[0 (\d+) (\d+) (\d+)", pdf).groups())
    pdf = pdf[: end + rest]  # without its archive timestamp
    envelope = cms.ContentInfo.load(bytes.fromhex(pdf[start + 1 : end - 1].decode()))
    del envelope["content"]["signer_infos"][0]["unsigned_attrs"]
    stripped = pdf[: start + 1] + envelope.dump(True).hex().encode().ljust(end - start - 2, b"0") + pdf[end - 1 :]
    assert verify_report(pdf).passed
    failed = [check.detail for check in verify_report(stripped).checks if check.passed is False]
    assert failed == ["The signature's timestamp was removed."]


def test_any_changed_byte_fails(signed_report):
    pdf, rng = signed_report.read_bytes(), np.random.default_rng(0)
    start, end = map(int, re.search(rb"/ByteRange \[0 (\d+) (\d+)", pdf).groups())
    used = len(pdf[start : end - 1].rstrip(b"0"))
    unsigned = [*range(start, start + 120, 3), *rng.integers(start, start + used, 70), end - 9, end - 1]
    for position in [0, 7, len(pdf) - 1, *rng.integers(0, len(pdf), 30), *unsigned]:
        other = b"1" if pdf[position] != ord("1") else b"2"
        assert not verify_report(pdf[:position] + other + pdf[position + 1 :]).passed, position - start
    letter = pdf.index(b"A", start)
    assert not verify_report(pdf[:letter] + b"a" + pdf[letter + 1 :]).passed


@pytest.mark.parametrize("tail", [b"\n", b"\0", b"% a comment\n", b"%%EOF\n"])
def test_appended_bytes_fail(signed_report, tmp_path, tail):
    (tmp_path / "longer.pdf").write_bytes(signed_report.read_bytes() + tail)
    assert main(["verify", str(tmp_path / "longer.pdf")]) == 1


@pytest.mark.parametrize("signed_again", [False, True])
@pytest.mark.parametrize("change", ["page", "title", "attachment"])
def test_an_appended_revision_fails_even_under_a_new_signature(signed_report, own_key, change, signed_again):
    writer, changed = IncrementalPdfFileWriter(BytesIO(signed_report.read_bytes())), BytesIO()
    if change == "page":
        writer.add_stream_to_page(0, writer.add_object(generic.StreamObject(stream_data=b"0 0 600 600 re f")))
    elif change == "title":
        writer.trailer["/Info"]["/Title"] = generic.pdf_string("Another conclusion")
        writer.update_container(writer.trailer["/Info"])
    else:
        del writer.root["/Names"]
        writer.update_root()
    if signed_again:
        with unlocked(own_key) as signer:
            PdfSigner(PdfSignatureMetadata("Verifier"), signer).sign_pdf(writer, output=changed)
    else:
        writer.write(changed)
    assert findings(verify_report(changed.getvalue()))["Examiner: intact"] is False


def test_a_draft_or_a_cut_report_fails_and_another_file_is_refused(case, signed_report, tmp_path):
    export_report(case, tmp_path / "draft.pdf")
    (tmp_path / "cut.pdf").write_bytes(signed_report.read_bytes()[:-900])
    assert [main(["verify", str(tmp_path / name)]) for name in ("draft.pdf", "cut.pdf", "frame.png", "no")] == [
        1,
        1,
        2,
        2,
    ]
    assert "another case" in str(verify_file(case.path, report=signed_report).checks)


def test_a_refused_signing_leaves_no_file(case, authority, own_key, timestamp_url, tmp_path):
    encipher_only = x509.KeyUsage(False, False, True, *[False] * 6)
    before, head = set(tmp_path.iterdir()), case.log.head
    for key, url, cause in [
        (KeyFile(own_key.path, "wrong"), None, "wrong passphrase"),
        (KeyFile(tmp_path / "none.p12", ""), None, "no such key file"),
        (authority.issue("Late", days=(-30, -1)), None, "the certificate expired on"),
        (authority.issue("Early", days=(2, 30)), None, "not valid until"),
        (authority.issue("Cipher", extensions=[encipher_only]), None, "does not allow signing"),
        (own_key, timestamp_url + "down", "gave no timestamp"),
        (own_key, timestamp_url + "garbled", "gave no timestamp"),
        (own_key, "clock", "starts with http"),
    ]:
        with pytest.raises(LineamentError, match=cause):
            export_report(case, tmp_path / "report.pdf", key, timestamp_url=url)
        assert set(tmp_path.iterdir()) == before
    assert case.log.head == head


def test_neither_a_case_nor_a_key_is_overwritten(case, own_key):
    for path in (case.path, own_key.path):
        with pytest.raises(LineamentError, match="not overwritten"):
            export_report(case, path)
    with pytest.raises(LineamentError, match="never overwritten"):
        make_self_signed_key(own_key.path, "Eve", "", "x")
    assert os.name != "posix" or own_key.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["", "x" * 65, "محمد (PC 12)", "Eve \U0001f600"])
def test_no_key_is_made_in_a_name_that_could_not_sign(tmp_path, name):
    with pytest.raises(LineamentError, match="name"):
        make_self_signed_key(tmp_path / "key.p12", name, "", "secret")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["rsa", "rsa, with the PIN at every signature", "raw ecdsa, with the PIN again"])
def test_a_token_signs(case, authority, tmp_path, monkeypatch, tool, kind):
    import pkcs11
    from pkcs11.util.ec import decode_ec_private_key
    from pkcs11.util.rsa import decode_rsa_private_key
    from pkcs11.util.x509 import decode_x509_certificate

    module, elliptic = Path("/usr/lib/softhsm/libsofthsm2.so"), "ecdsa" in kind
    if not module.exists():
        pytest.skip("needs softhsm2")
    (tmp_path / "tokens").mkdir()
    offered = "slots.mechanisms = CKM_ECDSA\n" if elliptic else ""
    (tmp_path / "softhsm2.conf").write_text(f"directories.tokendir = {tmp_path / 'tokens'}\n{offered}")
    monkeypatch.setenv("SOFTHSM2_CONF", str(tmp_path / "softhsm2.conf"))
    tool("softhsm2-util", "--init-token", "--free", "--label", "card", "--pin", "1234", "--so-pin", "5678")
    kept = {pkcs11.Attribute.ID: b"\1", pkcs11.Attribute.LABEL: "signing", pkcs11.Attribute.TOKEN: True}
    pkcs11.lib(str(module)).reinitialize()  # or it would keep the last test's folder
    card = pkcs11.lib(str(module)).get_token(token_label="card")
    with (
        unlocked(authority.issue("Cy Token", elliptic=elliptic)) as source,
        card.open(rw=True, user_pin="1234") as session,
    ):
        private = source.signing_key["private_key"].parsed
        if elliptic:
            private["parameters"] = source.signing_key["private_key_algorithm"]["parameters"]
        key = (decode_ec_private_key if elliptic else decode_rsa_private_key)(private.dump())
        uses = {pkcs11.Attribute.SIGN: True, pkcs11.Attribute.ALWAYS_AUTHENTICATE: "PIN" in kind}
        session.create_object(key | kept | uses)
        session.create_object(decode_x509_certificate(source.signing_cert.dump()) | kept)

    report = tmp_path / "report.pdf"
    for token, cause in [
        (Token(module, "0000"), "wrong PIN"),
        (Token(module, "1234", "other"), "label of one token: card"),
        (Token(tmp_path / "none.so", "1234"), "cannot be used"),
    ]:
        with pytest.raises(LineamentError, match=cause):
            export_report(case, report, token)
    export_report(case, report, Token(module, "1234"))
    assert findings(verify_file(report, trust_roots=[authority.root])) == three("Examiner", True)
    assert "Signature is Valid" in tool("pdfsig", "-nocert", report)


def test_verifying_is_quiet_and_imports_no_torch(signed_report):
    script = "import sys; from lineament_app.cli import main; sys.exit(main(sys.argv[1:]) or 'torch' in sys.modules)"
    words = ["verify", signed_report.with_name("case.lineament"), "--report", signed_report]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_damaged_key_or_trust_root_is_refused_or_still_works(authority, signed_report, tmp_path):
    key, rng = KeyFile(tmp_path / "key.p12", "secret"), np.random.default_rng(0)
    with unlocked(sound_key := authority.issue("Di", elliptic=True)) as signer:
        [root] = (certificate.dump() for certificate in signer.cert_registry)

    def open_key():
        with unlocked(key):
            pass

    for path, content, use in [
        (key.path, sound_key.path.read_bytes(), open_key),
        (tmp_path / "root.der", root, lambda: verify_file(signed_report, trust_roots=[tmp_path / "root.der"])),
    ]:
        refusals = []
        for at in rng.integers(0, 300, 15 * int(os.environ.get("LINEAMENT_FUZZ", "1"))):
            path.write_bytes(content[:at] + bytes([content[at] ^ 1 << rng.integers(8)]) + content[at + 1 :])
            try:
                found = use()
                assert not found or findings(found)["Examiner: intact"]  # a bad root is no fault of the report's
            except LineamentError as error:
                refusals.append(str(error))
        assert refusals and all(refusal.startswith(str(path)) for refusal in refusals)

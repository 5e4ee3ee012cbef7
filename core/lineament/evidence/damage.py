"""Finds the damage that decoders paper over."""

import re
from io import BytesIO

import simplejpeg
from PIL import Image

RESTART_PADDING_BYTES = 8  # that webcams leave before a JPEG's restart markers
SECTOR_BYTES = 512
STANDARD_CODES = bytes.fromhex("100002010303020403050504040000017d")  # how ITU-T T.81's table K.5 begins
TABLES_BYTES = 480  # from that table to the picture's data, at most
END_OF_SCAN = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]|\Z")


def check_for_damage(content: bytes, form: str | None) -> None:
    """Raises the decoder's own kind of error. JPEG has no checksum, so a few changed bytes can pass."""
    if form == "PNG":
        Image.open(BytesIO(content)).verify()
    if form in ("JPEG", "MPO"):
        if _has_blank_sector(content):
            raise ValueError("part of its data is blank")
        try:
            simplejpeg.decode_jpeg(content, "GRAY", min_height=1, min_width=1, strict=True)
        except ValueError as error:
            if _means_damage(str(error), content):
                raise


def _has_blank_sector(jpeg: bytes) -> bool:
    """A recovered file has zeros where the disk could not be read. The standard codes never give so many."""
    stream = BytesIO(jpeg)
    Image.open(stream)  # reads up to the picture's data
    start = stream.tell()
    end = next(END_OF_SCAN.finditer(jpeg, start)).start()
    standard = STANDARD_CODES in jpeg[max(0, start - TABLES_BYTES) : start]
    return standard and bytes(SECTOR_BYTES) in jpeg[start:end].rstrip(b"\0")


def _means_damage(complaint: str, jpeg: bytes) -> bool:
    """libjpeg also complains of real cameras' harmless habits."""
    if stray := re.search(r"(\d+) extraneous bytes before marker 0x(d[0-79])", complaint):
        count, marker = int(stray[1]), bytes.fromhex("ff" + stray[2])
        is_padding = bytes(count) + marker in jpeg or (stray[2] != "d9" and count <= RESTART_PADDING_BYTES)
        return not is_padding
    return bool(re.search("premature end|bad Huffman|bad arithmetic|instead of RST", complaint, re.IGNORECASE))

"""The PDF report, its signatures and their verification."""

import logging
import warnings

# pyHanko logs a traceback for each finding that it also returns, such as an untrusted certificate.
for _library in ("pyhanko", "pyhanko_certvalidator"):
    logging.getLogger(_library).addHandler(logging.NullHandler())
warnings.filterwarnings("ignore", module="pyhanko")

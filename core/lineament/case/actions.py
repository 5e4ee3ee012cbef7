"""The actions that the log knows. These words are stored, so none may change."""

# Each of these stores a record: `schema` says of what kind.
DETAILS_SET = "details set"
EXHIBIT_ADDED = "exhibit added"
COPY_STARTED = "copy started"
VIDEO_SEARCHED = "video searched"
FACE_CHOSEN = "face chosen"
HEAD_RECONSTRUCTED = "head reconstructed"
CALIBRATION_CHOSEN = "calibration chosen"
COMPARISON_MADE = "comparison made"
FINDINGS_RECORDED = "findings recorded"
IMAGE_ADJUSTED = "image adjusted"
REPORT_MADE = "report made"
REPORT_COUNTERSIGNED = "report countersigned"

# These store none.
CASE_CREATED = "case created"
COPY_ABANDONED = "copy abandoned"
EXHIBIT_WITHDRAWN = "exhibit withdrawn"
POSE_LEFT_OUT = "pose left out"
HEAD_EXPORTED = "head exported"
VERIFICATION_STARTED = "verification started"
VERIFICATION_LEFT = "verification left"
REPORT_WRITTEN = "report written"
# What each examiner was first shown, by their role
SCORES_SEEN = {"examiner": "scores first seen", "verifier": "scores first seen by the verifier"}
REFERENCE_SEEN = {"examiner": "reference first seen", "verifier": "reference first seen by the verifier"}
OTHER_WORKSHEET_SEEN = {"examiner": "verifier's worksheet seen", "verifier": "first worksheet seen by the verifier"}

"""The schema of a case: its tables, and the kinds of record that each action stores."""

from lineament.case import actions, contents, worksheet
from lineament.video.tracks import Search

APPLICATION_ID = int.from_bytes(b"LNMT")
# `verify` compares these with the file, letter for letter.
TABLES = (
    "CREATE TABLE head (case_id TEXT NOT NULL, entries INTEGER NOT NULL, hash TEXT NOT NULL)",
    """CREATE TABLE log (
        number INTEGER PRIMARY KEY, time TEXT NOT NULL, actor TEXT NOT NULL, action TEXT NOT NULL,
        subject TEXT NOT NULL, summary TEXT NOT NULL, software TEXT NOT NULL, record_sha256 TEXT NOT NULL,
        previous TEXT NOT NULL, hash TEXT NOT NULL)""",
    "CREATE TABLE records (entry INTEGER PRIMARY KEY, subject TEXT NOT NULL, body TEXT NOT NULL)",
    "CREATE TABLE blobs (sha256 TEXT NOT NULL, part INTEGER NOT NULL, content BLOB NOT NULL, UNIQUE (sha256, part))",
    "CREATE TABLE view_state (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)
RECORDS: dict[str, tuple[type, ...]] = {
    actions.DETAILS_SET: (contents.Details,),
    actions.EXHIBIT_ADDED: (contents.Exhibit, contents.VideoExhibit, contents.CaptureExhibit),
    actions.COPY_STARTED: (contents.Copy,),
    actions.VIDEO_SEARCHED: (Search,),
    actions.FACE_CHOSEN: (contents.ChosenFace,),
    actions.HEAD_RECONSTRUCTED: (contents.StoredHead,),
    actions.CALIBRATION_CHOSEN: (contents.ChosenCalibration,),
    actions.COMPARISON_MADE: (contents.Comparison,),
    actions.FINDINGS_RECORDED: (worksheet.Findings,),
    actions.IMAGE_ADJUSTED: (worksheet.Adjusted,),
    actions.REPORT_MADE: (contents.ReportFile,),
    actions.REPORT_COUNTERSIGNED: (contents.ReportFile,),
}
UNSTATED_FORMAT = 2  # records have stated theirs since format 3; those of format 1 are all valid in 2

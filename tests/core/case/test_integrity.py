import sqlite3
from contextlib import closing
from dataclasses import astuple, replace

import numpy as np
import pytest

from lineament.base.files import sha256_of
from lineament.case.case import Case
from lineament.case.integrity import check_case
from lineament.errors import LineamentError

SWAP = "UPDATE log SET number = 0 WHERE number = {0}; UPDATE log SET number = {0} WHERE number = {1};"
SWAP += "UPDATE log SET number = {1} WHERE number = 0"
BLOB = "(SELECT json_extract(body, '$.{}.\"$blob\"') FROM records WHERE entry = {})"
CHANGE, PROBE = "UPDATE blobs SET content = 'x' WHERE sha256 = ", BLOB.format("content", 5)
TAMPERING = {
    CHANGE + PROBE: "P1 was changed (log entry 5; frame.png)",
    f"DELETE FROM blobs WHERE sha256 = {BLOB.format('content', 3)}": "Exhibit R1 was removed",
    CHANGE + BLOB.format("reconstruction.texture", 8): "A reconstruction of R1 was changed",
    f"DELETE FROM blobs WHERE sha256 = {BLOB.format('validation', 11)}": "comparison C1 was removed",
    "UPDATE records SET body = replace(body, ':1.3,', ':3.1,') WHERE entry = 11": "comparison C1 was changed",
    "UPDATE records SET body = replace(body, 'Ada', 'Eve') WHERE entry = 5": "Exhibit P1 was changed",
    "DELETE FROM records WHERE entry = 11": "comparison C1 was removed",
    "INSERT INTO records SELECT 12, 'C2', body FROM records WHERE entry = 11": "Record 12 (C2) has no entry",
    "UPDATE log SET actor = 'Eve' WHERE number = 4": "Log entry 4 (face chosen R1) was changed",
    "UPDATE log SET time = x'ff' WHERE number = 1": "Log entry 1 (case created) was changed",
    "UPDATE log SET hash = previous WHERE number = 11": "Log entry 11 (comparison made C1) was changed",
    "DELETE FROM log WHERE number = 6": "Log entry 6 was removed",
    "DELETE FROM log WHERE number = 1": "Log entry 1 was removed",
    "DELETE FROM log WHERE number > 9; DELETE FROM records WHERE entry > 9": "Log entries 10 to 11 were removed",
    SWAP.format(4, 5): "Log entry 4 (exhibit added P1) was reordered: it was written as entry 5",
    SWAP.format(2, 9): "Log entry 9 (details set) was reordered: it was written as entry 2",
    "UPDATE head SET case_id = 'another'": "The case's identifier",
    "UPDATE head SET entries = 10": "entries were added",
    "DELETE FROM head": "head was removed",
    "DROP TABLE log": "damaged",
    "DROP TABLE blobs": "Exhibit R1 was damaged",
    "ALTER TABLE log DROP COLUMN summary": "damaged",
}


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.mark.parametrize(("script", "finding"), TAMPERING.items(), ids=TAMPERING.values())
def test_tampering_is_named(case, script, finding):
    case.close()
    assert check_case(case.path).passed
    run_sql(case.path, script)
    assert finding in " ".join(check_case(case.path).faults)


def test_an_altered_case_is_not_used(case):
    case.close()
    run_sql(case.path, CHANGE + PROBE)
    with Case.open(case.path) as again, pytest.raises(LineamentError, match="changed or removed"):
        again.exhibits.photograph("P1")
    run_sql(case.path, "DELETE FROM log WHERE number = 6")
    with pytest.raises(LineamentError, match="Log entry 6 was removed"):
        Case.open(case.path)


def test_a_rewritten_chain_passes_alone_and_fails_against_its_report(case):
    case.close()
    with closing(sqlite3.connect(case.path)) as database, database:
        [(body,)] = database.execute(
            "UPDATE records SET body = replace(body, ':1.3,', ':3.1,') WHERE entry = 11 RETURNING body"
        )
        entry = replace(case.log.entry(11), record_sha256=sha256_of(body.encode()))
        database.execute("REPLACE INTO log VALUES (?,?,?,?,?,?,?,?,?,?)", (*astuple(entry)[:-1], entry.true_hash))
        database.execute("UPDATE head SET hash = ?", (entry.true_hash,))
    assert check_case(case.path).passed
    assert "the log was rewritten" in check_case(case.path, case.log.head).faults[0]
    assert "no longer has entry 12" in check_case(case.path, replace(case.log.head, entries=12)).faults[0]
    assert "another case" in check_case(case.path, replace(case.log.head, case_id="x")).faults[0]


def test_a_changed_byte_is_found_or_changes_nothing_that_the_case_holds(case):
    def held(case):
        heads = [head.texture.tobytes() for head in case.heads.fitted_to(case.faces.entries("R1")).values()]
        return case.log.entries, case.comparisons(), case.content("R1"), case.content("P1"), heads

    before = held(case)
    case.close()
    content, found = np.frombuffer(case.path.read_bytes(), np.uint8), 0
    rng = np.random.default_rng(0)
    for position in [*range(16, 120), *rng.choice(np.flatnonzero(content), 200)]:
        changed = content.copy()
        changed[position] ^= rng.integers(1, 256, dtype=np.uint8)
        case.path.write_bytes(changed.tobytes())
        try:
            passed = check_case(case.path).passed
        except LineamentError:
            passed = False
        found += not passed
        if passed:
            with Case.open(case.path, read_only=True) as again:
                assert held(again) == before
    assert found > 180


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE TRIGGER quiet BEFORE INSERT ON log BEGIN SELECT RAISE(IGNORE); END",
        "CREATE VIEW quiet AS SELECT 1",
        "CREATE TABLE quiet (secret)",
        "ALTER TABLE view_state ADD COLUMN extra",
        "DROP TABLE view_state",
    ],
)
def test_a_change_to_the_schema_fails_and_the_case_does_not_open(case, statement):
    case.close()
    with closing(sqlite3.connect(case.path)) as database:
        database.executescript(statement)
    [fault] = check_case(case.path).faults
    assert "added or redefined" in fault or "tables was removed" in fault
    with pytest.raises(LineamentError, match="has been altered"):
        Case.open(case.path)

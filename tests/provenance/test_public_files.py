"""The published files in `shared/data/provenance`, against their index."""

import json

import madeby

ACCUSATIONS = {"ai": {"ai"}, "ai-edited": {"mixed"}}


def test_every_file_reads_as_its_index_says(shared):
    folder = shared / "data" / "provenance"
    scanner = madeby.Scanner(trust_list=folder / "c2pa-trust-list" / "C2PA-TRUST-LIST.pem")
    rows = [json.loads(line) for line in (folder / "index.jsonl").read_text().splitlines()]
    rows = [row for row in rows if row["verdict"]]
    assert rows
    for row, report in zip(rows, scanner.scan_many(folder / r["file"] for r in rows), strict=True):
        stated = [item for item in report.evidence if item.kind in ("verified", "declared")]
        statuses = {item.details.get("status") for item in report.evidence}
        expected = ACCUSATIONS.get(row["verdict"], set())
        assert report.error is None, row["file"]
        assert {item.supports for item in stated} - {None, "human"} == expected, row["file"]
        assert not expected or report.verdict in expected, row["file"]
        assert ("tampered" in statuses) == (row["verdict"] == "tampered"), row["file"]
        assert ("trusted" in statuses) == ("TRUSTED" in row["expect"]), row["file"]
        if row["verdict"] == "camera":
            assert any("camera" in item.summary for item in report.evidence), row["file"]

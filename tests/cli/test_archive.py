import json

from samples import AI_ESSAY, human_text, madeby


def test_add_scan_list_and_remove(tmp_path):
    rows = [
        {"id": "old", "text": human_text(), "date": "2015-03-01"},
        {"id": "new", "text": AI_ESSAY},
    ]
    (tmp_path / "sources.jsonl").write_text("\n".join(map(json.dumps, rows)))
    where = ["--archive", tmp_path / "archive"]
    assert madeby("archive", "add", "sources.jsonl", *where, cwd=tmp_path).returncode == 0

    def matches():
        report = json.loads(madeby("scan", "-", "--json", *where, input=human_text()).stdout)
        return [item["details"] for item in report["evidence"] if item["signal"] == "archive_match"]

    assert [(m["source"], m["date"]) for m in matches()] == [("sources.jsonl:old", "2015-03-01")]
    assert madeby("archive", "remove", "sources.jsonl:old", *where).returncode == 0
    assert matches() == []
    assert madeby("archive", "list", *where).stdout.split()[-1] == "sources.jsonl:new"

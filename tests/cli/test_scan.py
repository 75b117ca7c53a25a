import csv
import io
import json
import os
import signal
import subprocess
import sys

import pytest
from samples import AI_ESSAY, EXAMPLES, human_text, madeby

import madeby as library

ESSAY = EXAMPLES / "school-essay.txt"


def test_json_is_the_librarys_report():
    done = madeby("scan", "--json", ESSAY)
    assert (done.returncode, done.stderr) == (0, "")
    assert library.Report.model_validate_json(done.stdout) == library.scan(ESSAY)


def test_one_document_is_explained_to_a_person():
    shown = madeby("scan", "-", input=AI_ESSAY).stdout
    for expected in ["likely AI", "False alarms", "reads as AI", "Perplexity", "not proof"]:
        assert expected in shown


def test_a_batch_goes_on_past_a_bad_file_and_points_out_copies(tmp_path):
    for name, text in {"a.txt": AI_ESSAY, "b.txt": "", "c.txt": AI_ESSAY + " The end."}.items():
        (tmp_path / name).write_text(text)
    done = madeby("scan", "--csv", tmp_path)
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [(row["verdict"], bool(row["error"])) for row in rows] == [
        ("ai", False),
        ("", True),
        ("ai", False),
    ]
    assert done.returncode == 1
    assert "a.txt" in done.stderr
    assert "c.txt" in done.stderr


def test_fail_on(tmp_path):
    (mixed := tmp_path / "mixed.txt").write_text(f"{human_text(4)}\n\n{AI_ESSAY}")
    assert madeby("scan", "--json", "--fail-on", "ai", mixed).returncode == 0
    assert madeby("scan", "--json", "--fail-on", "mixed", mixed).returncode == 3


@pytest.mark.parametrize(
    "options",
    [
        ["--json", "--csv"],
        ["--false-alarm-rate", "2"],
        ["--false-alarm-rate", "nan"],
        ["--model", "nowhere"],
        ["--key", "nowhere"],
        ["--archive", "nowhere"],
        ["--trust-list", "nowhere"],
        ["--html", "nowhere/report.html"],
    ],
    ids=" ".join,
)
def test_wrong_usage_exits_with_2(options):
    done = madeby("scan", ESSAY, *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr


def test_html_replaces_only_an_earlier_report(tmp_path):
    (tmp_path / "a.txt").write_text("Too short.")
    (tmp_path / "b.txt").write_text("Precious.")
    assert madeby("scan", "--html", tmp_path / "b.txt", tmp_path / "a.txt").returncode == 2
    assert (tmp_path / "b.txt").read_text() == "Precious."
    for _ in range(2):
        assert "2 documents" in madeby("scan", "--html", tmp_path / "r.html", tmp_path).stdout
    assert "Precious." in (tmp_path / "r.html").read_text()


def test_the_quick_help_is_typers_own():
    code = "from madeby import cli; cli.main()"
    rendered = subprocess.check_output(
        [sys.executable, "-c", code, "--help"], text=True, env=os.environ | {"COLUMNS": "80"}
    )
    assert madeby("--help").stdout == rendered, "Write this output to src/madeby/usage.txt"


def test_starting_loads_no_heavy_library():
    code = "import sys, madeby.cli; print({'numpy', 'pydantic', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("interrupt", ["close", "ctrl-c"])
def test_an_interrupted_run_ends_quietly(tmp_path, interrupt):
    (table := tmp_path / "a.jsonl").write_text((json.dumps({"text": AI_ESSAY}) + "\n") * 5000)
    command = [sys.executable, "-m", "madeby", "scan", "--json", table]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert json.loads(run.stdout.readline())["verdict"] == "ai"
        if interrupt == "close":
            run.stdout.close()
        else:
            run.send_signal(signal.SIGINT)
        assert run.wait(60) != 0
        assert run.stderr.read().strip() == b""


def test_a_full_disk_is_a_clear_error():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "madeby", "scan", "--json", EXAMPLES / "short-note.txt"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines() == ["madeby: [Errno 28] No space left on device"]

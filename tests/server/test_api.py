import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest
import serving
from samples import AI_ESSAY, human_text
from writing_files import as_docx, zipped

import madeby


def finished(client, batch):
    def ended():
        state = client.get(f"/v1/batches/{batch}").json()
        return state["state"] != "running" and state

    return serving.eventually(ended)


def test_reports_equal_the_librarys(client):
    text = client.post("/v1/scans", json={"text": AI_ESSAY})
    assert madeby.Report(**text.json()) == madeby.scan_text(AI_ESSAY)
    content = as_docx(AI_ESSAY)
    file = client.post("/v1/scans", files={"file": ("a.docx", content)})
    assert madeby.Report(**file.json()) == madeby.scan(content, name="a.docx")
    assert client.get(file.headers["location"]).json() == file.json()


def test_a_batch_from_upload_to_export(client):
    files = {"=1+1.txt": AI_ESSAY, "b.txt": human_text(), "c.pdf": "junk", "d.txt": AI_ESSAY + "!"}
    accepted = client.post("/v1/batches", files={"file": ("class.zip", zipped(files))})
    assert accepted.status_code == 202
    batch = finished(client, accepted.json()["id"])
    assert (batch["total"], batch["failed"], batch["verdicts"]["ai"]) == (4, 1, 2)
    assert "d.txt" in batch["notes"][0]
    page = client.get(f"/v1/batches/{batch['id']}/results?limit=2&offset=1").json()
    assert [item["name"] for item in page["items"]] == ["class.zip/b.txt", "class.zip/c.pdf"]
    assert len(client.get(f"/v1/batches/{batch['id']}/export").text.splitlines()) == 5


def test_cancelling_keeps_the_results_so_far(client):
    batch = client.post("/v1/batches", json={"items": [{"text": AI_ESSAY}] * 300}).json()["id"]
    serving.eventually(lambda: client.get(f"/v1/batches/{batch}").json()["done"])
    cancelled = client.post(f"/v1/batches/{batch}/cancel").json()
    assert cancelled["state"] == "cancelled"
    assert 0 < cancelled["done"] < cancelled["total"] == 300


def test_deleting_removes_the_content_from_disk_and_logs_hold_none(client, server):
    def on_disk():
        return any(b"zebracorn" in f.read_bytes() for f in server.home.rglob("*") if f.is_file())

    body = {"text": "A zebracorn wrote this.", "name": "zebracorn", "include_text": True}
    assert "location" not in client.post("/v1/scans", json=body | {"store": False}).headers
    assert not on_disk()
    stored = client.post("/v1/scans", json=body).headers["location"]
    assert client.get("/v1/scans?q=ZEBRAcorn").json()["total"] == 1
    assert on_disk()
    assert client.delete(stored).status_code == 204
    assert not on_disk()
    assert "zebracorn" not in server.log.lower()


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": {"text": "a", "false_alarm_rate": 2}}, 422),
        ({"json": {"text": "a", "url": "http://127.0.0.1/"}}, 422),
        ({"json": {"text": "a", "watermarks": True}}, 409),
        ({"content": b"{", "headers": {"Content-Type": "application/json"}}, 422),
        ({"content": b"text"}, 415),
        ({"json": {"text": "a"}, "headers": {"Origin": "https://other.example"}}, 403),
        ({"json": {"text": "a"}, "headers": {"Host": "other.example"}}, 400),
        ({"json": {"text": "a"}, "headers": {"Origin": "chrome-extension://abc"}}, 401),
        (
            {"content": iter([b" " * 2**20] * 17), "headers": {"Content-Type": "application/json"}},
            413,
        ),
    ],
)
def test_refusals_are_problem_json(client, request_, status):
    answer = client.post("/v1/scans", **request_)
    assert (answer.status_code, answer.json()["status"]) == (status, status)
    assert answer.headers["content-type"] == "application/problem+json"


def test_a_name_stays_text_in_headers_and_pages(client):
    body = {"text": "<script>x</script>", "name": 'a"\r\nX-Evil: <b>', "include_text": True}
    answer = client.post("/v1/scans?format=html", json=body)
    assert "x-evil" not in answer.headers
    assert "<script>x" not in answer.text
    assert "&lt;script&gt;x" in answer.text


def test_docs_health_and_metrics(client):
    assert client.get("/healthz").json() == {"status": "ok"}
    assert "https://" not in client.get("/docs").text
    assert "madeby_requests_total" in client.get("/metrics").text
    assert [m["media"] for m in client.get("/v1/models").json()["models"]] == [
        "text",
        "image",
        "speech",
    ]


def test_seventy_scans_wait_their_turn(client):
    with ThreadPoolExecutor(70) as pool:
        body = {"text": AI_ESSAY[:400], "store": False}
        answers = pool.map(lambda _: client.post("/v1/scans", json=body), range(70))
    assert {answer.status_code for answer in answers} == {200}


def test_overload_gets_503_with_retry_after(tmp_path):
    with (
        serving.serve(tmp_path / "home", MADEBY_QUEUE="1", MADEBY_WORKERS="1") as server,
        httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        answers = list(pool.map(lambda _: client.post("/v1/scans", json={"text": "a"}), range(8)))
    assert {(a.status_code, a.headers.get("retry-after")) for a in answers} == {
        (200, None),
        (503, "5"),
    }


def test_each_key_sees_only_its_own_scans(tmp_path):
    with (
        serving.serve(tmp_path / "home", keys_required=True) as server,
        httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as client,
    ):
        first, second = (
            {"Authorization": f"Bearer {k}"} for k in (server.key, server.add_key("b"))
        )
        assert client.post("/v1/scans", json={"text": "a"}).status_code == 401
        stored = client.post("/v1/scans", json={"text": "a"}, headers=first).headers["location"]
        assert client.get(stored, headers=first).status_code == 200
        assert client.get(stored, headers=second).status_code == 404
        assert client.delete(stored, headers=second).status_code == 404
        assert client.get("/v1/scans", headers=second).json()["total"] == 0
    assert not any(server.key.encode() in f.read_bytes() for f in server.home.rglob("*.db*"))


def test_it_refuses_other_machines_without_a_key(monkeypatch):
    monkeypatch.setenv("MADEBY_ALLOWED_HOSTS", "madeby.test")
    done = subprocess.run(
        [*serving.MADEBY, "serve", "--port", "0"], capture_output=True, timeout=60
    )
    assert done.returncode == 2
    assert b"API key" in done.stderr


def test_schemathesis_finds_nothing(server, tmp_path):
    checks = [
        "not_a_server_error",
        "status_code_conformance",
        "content_type_conformance",
        "response_schema_conformance",
    ]
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"),
        *("--checks", ",".join(checks), "--max-examples", "10", "--seed", "1"),
        *("--header", f"Authorization: Bearer {server.add_key('schemathesis')}"),
        *("--phases", "fuzzing,coverage", "--exclude-path", "/v1/models/download"),
    ]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout

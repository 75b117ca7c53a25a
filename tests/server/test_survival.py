"""Batches through `kill -9`, on one machine and on Celery."""

from contextlib import suppress

import httpx2
import psutil
import serving
from samples import AI_ESSAY
from writing_files import zipped

NAMES = [f"{number:04}.txt" for number in range(1000)]
POISON = """
import os, sys
if "madeby.isolation" in " ".join(sys.orig_argv):
    from madeby.scanner import Scanner
    scan = Scanner.scan_item
    Scanner.scan_item = lambda self, item: os.abort() if item.name == "poison" else scan(self, item)
"""


def get(server, path):
    return httpx2.get(server.url + path, timeout=60, trust_env=False).json()


def submit(server, **body):
    batch = httpx2.post(f"{server.url}/v1/batches", timeout=60, trust_env=False, **body).json()
    return f"/v1/batches/{batch['id']}"


def kill_children(program):
    children = psutil.Process(program.process.pid).children()
    assert children
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.kill()


def survives(server, kills):
    files = {name: AI_ESSAY if name.endswith("00.txt") else f"Note {name}" for name in NAMES}
    batch = submit(server, files={"file": ("c.zip", zipped(files))})
    for kill, done in zip(kills, (20, 200, 400), strict=True):
        serving.eventually(lambda done=done: get(server, batch)["done"] >= done)
        assert get(server, batch)["state"] == "running"
        kill()
    serving.eventually(lambda: get(server, batch)["state"] == "done", 300)
    pages = (get(server, f"{batch}/results?limit=500&offset={at}") for at in (0, 500, 1000))
    results = [(item["name"], item["error"]) for page in pages for item in page["items"]]
    assert results == [(f"c.zip/{name}", None) for name in NAMES]


def test_embedded(tmp_path):
    def restart():
        server.kill()
        server.start()

    with serving.serve(tmp_path / "home") as server:
        survives(server, [restart, lambda: kill_children(server), restart])


def test_on_celery(tmp_path, cluster):
    def restart_server():
        server.kill()
        server.start()

    def restart_worker():
        worker.kill()
        worker.launch("Waiting for batches")

    worker = serving.Program(tmp_path / "worker", ["worker"], cluster)
    with serving.serve(tmp_path / "server", **cluster) as server:
        try:
            worker.launch("Waiting for batches")
            survives(server, [restart_worker, lambda: kill_children(worker), restart_server])
            assert not psutil.Process(server.process.pid).children()
        finally:
            worker.stop()


def test_an_item_that_crashes_its_worker_fails_alone(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(POISON)
    with serving.serve(tmp_path / "home", PYTHONPATH=str(tmp_path)) as server:
        items = [{"text": "Words.", "name": name} for name in ("a", "poison", "b")]
        batch = submit(server, json={"items": items})
        serving.eventually(lambda: get(server, batch)["state"] == "done")
        errors = [item["error"] for item in get(server, f"{batch}/results")["items"]]
    assert errors == [None, "This input crashed its worker each time it was tried.", None]

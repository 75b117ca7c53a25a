import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from signing import Authority

from madeby.errors import ModelError, UsageError
from madeby.provenance import trust_list

PEM = Authority().pem


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MADEBY_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("MADEBY_MODELS", raising=False)


@pytest.fixture
def answer(monkeypatch):
    """What a stand-in for the list's host sends."""
    reply = {"status": 200, "body": PEM.encode(), "missing": 0}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(reply["status"])
            self.send_header("Content-Length", len(reply["body"]) + reply["missing"])
            self.end_headers()
            self.wfile.write(reply["body"])

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(trust_list, "URL", f"http://127.0.0.1:{server.server_port}/list.pem")
        yield reply
        server.shutdown()


def test_a_download_becomes_the_default_list(answer):
    assert trust_list.load() is None
    assert trust_list.download() == trust_list.installed()
    assert trust_list.load() == PEM


@pytest.mark.parametrize("fault", [{"status": 404}, {"body": b"<p>Sign in"}, {"missing": 900}])
def test_a_failed_download_keeps_the_earlier_list(answer, fault):
    path = trust_list.download()
    answer.update({"body": Authority().pem.encode()} | fault)
    with pytest.raises(ModelError, match="Could not download"):
        trust_list.download()
    assert trust_list.load() == PEM
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_as_editors_save_it(tmp_path, encoding):
    path = tmp_path / "list.pem"
    path.write_text(f"# Société\n{PEM}\n", encoding, newline="\r\n")
    assert trust_list.load(path) == PEM


def test_a_wrong_file_is_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match="No such file"):
        trust_list.load(tmp_path / "list.pem")
    (tmp_path / "list.pem").write_text("{}")
    with pytest.raises(UsageError, match="not a list of PEM"):
        trust_list.load(tmp_path / "list.pem")

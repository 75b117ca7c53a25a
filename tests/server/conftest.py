import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
import serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving.serve(tmp_path_factory.mktemp("api")) as server:
        yield server


@pytest.fixture
def client(server):
    with httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        client.delete("/v1/history")
        yield client


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, port, **options):
    def listens():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            serving.eventually(listens)
            yield
        finally:
            process.send_signal(2)


@pytest.fixture
def cluster():
    """Settings that name a PostgreSQL and a Redis of this test's own."""
    programs = next(Path("/usr/lib/postgresql").glob("*/bin"), None)
    if not (programs and shutil.which("redis-server")):
        pytest.skip("needs PostgreSQL and Redis installed")
    database, broker = free_port(), free_port()
    with tempfile.TemporaryDirectory() as folder:
        as_user = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "postgres")
            as_user["user"] = "postgres"
        setup = [programs / "initdb", "-N", "-A", "trust", "-U", "madeby", "-E", "UTF8", "data"]
        subprocess.run(setup, check=True, capture_output=True, **as_user)
        postgres = [programs / "postgres", "-D", "data", "-F", "-k", folder, "-p", str(database)]
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", str(broker), "--save", ""]
        with running(postgres, database, **as_user), running(redis, broker, cwd=folder):
            ready = [
                programs / "pg_isready",
                "-qU",
                "madeby",
                "-h",
                "127.0.0.1",
                "-p",
                str(database),
            ]
            serving.eventually(lambda: subprocess.call(ready) == 0)
            yield {
                "MADEBY_DATABASE_URL": f"postgresql://madeby@127.0.0.1:{database}/postgres",
                "MADEBY_BROKER_URL": f"redis://127.0.0.1:{broker}",
            }

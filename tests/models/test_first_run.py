import hashlib
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import EXAMPLES, madeby, photograph

from madeby.errors import ModelError
from madeby.models.hub import PublicModel
from madeby.models.language_model import BASE
from madeby.models.trained import SHIPPED, Model

ESSAY = EXAMPLES / "school-essay.txt"


@pytest.fixture
def offline(tmp_path):
    """Settings with an empty cache, and the language model in a folder."""
    folder = tmp_path / "models" / BASE.name
    folder.mkdir(parents=True)
    for name in BASE.sha256:
        (folder / name).symlink_to(BASE.fetch(name))
    settings = {"MADEBY_MODELS": str(folder.parent), "MADEBY_CACHE": str(tmp_path / "cache")}
    return os.environ | settings | {"HF_HUB_OFFLINE": "1"}


def test_two_first_runs_at_once_and_a_damaged_cache(offline, tmp_path):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: madeby("scan", "--json", ESSAY, env=offline), range(2)))
    assert [json.loads(run.stdout)["verdict"] for run in runs] == ["ai", "ai"]

    (graph,) = (tmp_path / "cache").glob("*.onnx")
    os.truncate(graph, 1000)
    assert madeby("scan", "--json", ESSAY, env=offline).stdout == runs[0].stdout


def test_no_network_is_a_clear_error(tmp_path):
    settings = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1", "MADEBY_CACHE": str(tmp_path)}
    done = madeby("scan", "--json", ESSAY, env=os.environ | settings)
    assert done.returncode == 1
    assert "MADEBY_MODELS" in json.loads(done.stdout)["error"]


def test_a_missing_model_costs_only_its_own_medium(offline, tmp_path):
    photograph().save(picture := tmp_path / "a.jpg")
    done = madeby("scan", "--json", picture, ESSAY, env=offline)
    failed, scanned = map(json.loads, done.stdout.splitlines())
    assert "dinov2-small" in failed["error"]
    assert scanned["verdict"] == "ai"


def test_a_damaged_download_is_fetched_again_and_then_refused(tmp_path, monkeypatch):
    served = [b"cut sho", b"whole", b"wrong", b"wrong"]

    def download(*_, **__):
        (tmp_path / "file").write_bytes(served.pop(0))
        return tmp_path / "file"

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    model = PublicModel("maker/name", "0" * 40, {"file": hashlib.sha256(b"whole").hexdigest()})
    assert model.fetch("file").read_bytes() == b"whole"
    with pytest.raises(ModelError, match="damaged"):
        model.fetch("file")


def test_changed_weights_are_refused(tmp_path):
    folder = shutil.copytree(SHIPPED["text"], tmp_path / "model")
    os.truncate(folder / "weights.safetensors", 1000)
    with pytest.raises(ModelError, match="damaged"):
        _ = Model(folder).weights

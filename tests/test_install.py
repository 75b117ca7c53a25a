import json
import subprocess
import sys
from pathlib import Path

from samples import EXAMPLES, photograph, spoken
from writing_files import as_docx, as_pdf


def test_the_wheel_scans_outside_the_checkout_without_pytorch(tmp_path):
    """It gets the newest versions that its own requirements allow, as a user would."""
    uv, environment = Path(sys.executable).with_name("uv"), tmp_path / "environment"
    subprocess.run([uv, "build", "-q", "--wheel", "-o", tmp_path, EXAMPLES.parents[1]], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 50 * 2**20
    subprocess.run([uv, "venv", "-q", "-p", sys.executable, environment], check=True)
    subprocess.run([uv, "pip", "install", "-q", "-p", environment, wheel], check=True)
    assert not list(environment.glob("lib/*/site-packages/torch"))

    (inputs := tmp_path / "inputs").mkdir()
    essay = (EXAMPLES / "school-essay.txt").read_text()
    for name, content in {
        "a.docx": as_docx(essay),
        "b.pdf": as_pdf(essay),
        "c.wav": spoken(),
    }.items():
        (inputs / name).write_bytes(content)
    photograph().save(inputs / "d.jpg")
    output = subprocess.check_output(
        [environment / "bin" / "madeby", "scan", "--json", "inputs"], cwd=tmp_path
    )
    reports = list(map(json.loads, output.splitlines()))
    assert [report["verdict"] for report in reports[:2]] == ["ai", "ai"]
    assert [report["media"] for report in reports[2:]] == ["speech", "image"]

"""Installed copies run outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def uv(*arguments):
    command = [Path(sys.executable).with_name("uv"), "-q", *arguments]
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | {"UV_SYSTEM_CERTS": "1"})


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo(tmp_path, fresh_home, source):
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", tmp_path / "env", "--constraints", "requirements.lock", package)
    assert not [
        *tmp_path.glob("env/lib/*/site-packages/tasks"),
        *tmp_path.glob("env/lib/*/site-packages/migrations"),
    ]
    done = subprocess.run(
        [tmp_path / "env/bin/inbounds", "demo"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "SIMULATED" in done.stdout

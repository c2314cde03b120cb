import subprocess
import sys

import pytest
from scene.inspection import read_picture


def test_another_python_is_told_what_to_install(pytestconfig):
    script = "import sys, runpy; sys.version_info = (3, 12, 1); runpy.run_path('bootstrap.py', run_name='__main__')"
    result = subprocess.run([sys.executable, "-c", script], cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert result.returncode == 2
    assert "Python 3.11 and 3.13, and this is 3.12" in result.stderr


@pytest.mark.slow
def test_the_installed_wheel_brings_blender_and_the_presets_and_renders(pytestconfig, tmp_path):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    scripts = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    run(sys.executable, "-m", "venv", "venv")
    run(scripts / "pip", "wheel", "--quiet", "--no-deps", pytestconfig.rootpath)
    run(scripts / "pip", "install", "--quiet", *tmp_path.glob("*.whl"))
    run(scripts / "stratalife", "render", "--resolution", "64x64", "--samples", "2", "-o", "out.png")
    assert read_picture(tmp_path / "out.png")[28:36, 28:36, 0].mean() > 0.7

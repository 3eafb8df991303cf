import os
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.browser.driver import serve

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_from_another_folder(browser, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {"cbdtw_core"}
        own = (file for file in (ROOT / "cbdtw_core").rglob("*.*") if "__pycache__" not in file.parts)
        assert {file.relative_to(ROOT).as_posix() for file in own} <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    code = "from cbdtw_core.base.paths import BUNDLE; print(BUNDLE)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, **options).startswith(
        str(tmp_path)
    )
    with serve([sys.executable, "-m", "cbdtw_core"], **options) as address:
        page = browser.new_page()
        page.goto(address)
        page.locator(".js-plotly-plot").first.wait_for(timeout=90_000)
        # The theme shows that the bundled configuration, which also keeps the server private, was read.
        assert (
            page.get_by_test_id("stApp").evaluate("app => getComputedStyle(app).color") == "rgb(29, 34, 51)"
        )
        page.close()

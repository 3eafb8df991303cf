"""The manual's examples run, its links lead somewhere, and its table of settings is whole."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import cbdtw_core as cb
from cbdtw_core.base.settings import CHOICES, FIELDS
from cbdtw_core.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "tests" / "programs-0.1.md"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Stand-ins for the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(cb.SAMPLES["signatures"].path, "Task2.zip")
    for series in cb.load_sample("signatures")[:2]:
        Path(f"{series.name}.TXT").write_text(cb.write_svc2004(series))
    for name, series in zip(
        ("disputed", "cheque", "lease", "will"), cb.load_sample("signatures"), strict=False
    ):
        Path(f"{name}.txt").write_text(cb.write_svc2004(series))
    Path("pump.csv").write_text("flow;head;valve\n1,5;2;0\n2,5;1;1\n2;4;0\n")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, files):
    exec("\n".join(blocks(page, "python")), variables := {})
    assert any(type(value).__module__.startswith("cbdtw_core") for value in variables.values())


@pytest.mark.parametrize(
    "line",
    dict.fromkeys(line for page in PAGES for block in blocks(page, "console") for line in block.splitlines()),
)
def test_commands_run(line, files):
    assert main(shlex.split(line)[1:]) == 0


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_and_names_exist(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    assert set(re.findall(r"\bcb\.(\w+)", text)) <= set(cb.__all__)


@pytest.mark.parametrize("name", FIELDS)
def test_every_setting_and_value_is_listed(name):
    (row,) = re.findall(rf"^\| `{name}` .*", (ROOT / "docs" / "library.md").read_text("utf-8"), re.MULTILINE)
    assert [value for value in CHOICES.get(name, ()) if f"`{value}`" not in row] == []

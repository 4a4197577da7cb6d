"""The examples in the README and the manual."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import rbridge_dendro as rd

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def pages_with(language):
    chosen = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", chosen, ids=[page.name for page in chosen])


@pages_with("pycon")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.DocTestRunner(optionflags=flags).run(examples)
    assert attempted > 0
    assert failed == 0


@pages_with("console")
def test_command_examples(page, tmp_path):
    """Each command must succeed and print what the page shows. `...` stands for anything."""
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, shown = example.replace("\\\n", " ").split("\n", 1)
        program = f"{shlex.quote(sys.executable)} -m rbridge_dendro "
        line = command.replace("rbridge-dendro ", program)
        done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        for part in re.split(r"\.\.\.|\n", shown):
            assert part.strip() in done.stdout + done.stderr, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_function_table_is_complete():
    table = (ROOT / "docs" / "functions.md").read_text(encoding="utf-8")
    assert [name for name in rd.__all__ if not re.search(rf"\b{name}\b", table)] == []

import os
import re
import shutil
import subprocess
from pathlib import Path

from support import PROGRAM, ROOT, run, summary


def run_examples(page, monkeypatch, edit=str):
    """Runs the shell blocks of a page, but for those that build and test the project."""
    monkeypatch.setenv("PATH", str(PROGRAM.parent), prepend=os.pathsep)
    monkeypatch.setenv("OMPI_MCA_rmaps_base_oversubscribe", "1")
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    script = "".join(block for block in blocks if not block.startswith("scripts/"))
    assert "wcoreset" in script
    subprocess.run(
        ["bash", "-euo", "pipefail", "-c", edit(script)],
        check=True,
        stdin=subprocess.DEVNULL,
        timeout=120,
    )


def make_inputs(count):
    run("generate", "tsp", "--count", count, "--points", 20, "-o", "train.txt")
    run("generate", "tsp", "--count", 10, "--points", 20, "--seed", 1, "-o", "test.txt")
    shutil.copy("train.txt", "labelled.txt")


def test_readme(monkeypatch):
    make_inputs(4200)
    Path("build").symlink_to(PROGRAM.parent)
    run_examples("README.md", monkeypatch)
    assert summary("result")["size"] == 4000 and Path("report.html").exists()


def test_manual(monkeypatch):
    make_inputs(300)
    for page in ("commands", "clusters", "kernels", "recipes"):
        run_examples(f"docs/{page}.md", monkeypatch)
    assert Path("chosen.txt").read_bytes() == Path("result/coreset.txt").read_bytes()
    assert (summary("shared")["ranks"], summary("streamed")["count"]) == (2, 2010)


def test_the_reports_example_at_a_hundredth(monkeypatch):
    run_examples("docs/report.md", monkeypatch, lambda script: script.replace("000 ", "0 "))
    assert "40 of 1,280 instances" in Path("report.html").read_text()


def test_links_lead_to_files():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"

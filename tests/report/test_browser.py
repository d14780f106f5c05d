"""The report as Chromium lays it out."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import run

HOSTILE = "<img src=x onerror=alert(1)>\"'&amp;<script>{}.txt"
PROBLEMS = ["tsp", "cvrp", "mis"]
SCREENS = [(360, "dark"), (1100, "light")]

# The report allows no script, so a page around it looks into a frame for each screen.
PROBE = """<!DOCTYPE html><meta charset="utf-8">
<script>
function inspect(frame) {
  const page = frame.contentDocument;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const width = page.documentElement.clientWidth;
  const colours = getComputedStyle(page.body);
  return {
    sections: all("section").map((section) => section.id),
    names: all(".name").map((name) => name.textContent),
    active: all("script, img, link, iframe, [src], [href], [onerror]").length,
    overflow: page.documentElement.scrollWidth - width,
    cut_labels: all("svg text").filter((t) => box(t).left < 0 || box(t).right > width).length,
    label_height: Math.min(...all(".chart text").map((text) => box(text).height)),
    curve_heights: all(".bins, .line.coreset").map((curve) => box(curve).height),
    drawing_widths: all(".drawing").map((drawing) => box(drawing).width),
    depots: all(".drawing g:last-child rect").length,
    paper: colours.backgroundColor.match(/\\d+/g).map(Number),
    ink: colours.color.match(/\\d+/g).map(Number),
  };
}
onload = () => {
  document.title = JSON.stringify([...document.querySelectorAll("iframe")].map(inspect));
};
</script>"""


def browse(pages):
    """What each page is like on each screen. Starting Chromium takes seconds, so it runs once."""
    cases = [(page, *screen) for page in pages for screen in SCREENS]
    frame = '<iframe src="{}.html" width="{}" style="color-scheme: {}"></iframe>'
    probe = Path("probe.html").resolve()
    probe.write_text(PROBE + "".join(frame.format(*case) for case in cases))
    command = [
        "chromium",
        "--headless",
        "--no-sandbox",  # containers run as root
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--allow-file-access-from-files",
        f"--user-data-dir={probe.parent / 'profile'}",
        "--dump-dom",
        probe.as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=60).stdout.decode()
    views = json.loads(html.unescape(re.search("<title>(.*)</title>", dom)[1]))
    return zip(cases, views, strict=True)


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_pages_are_legible_and_names_stay_text():
    source, held_out, result = HOSTILE, f"held {HOSTILE}", f"result {HOSTILE}"
    for problem in PROBLEMS:
        for seed, name in enumerate([source, held_out]):
            run("generate", problem, "--count", 80, "--points", 20, "--seed", seed, "-o", "new.txt")
            Path("new.txt").replace(name)
        run("build", source, "--size", 16, "-o", result, "--force")
        run("report", result, source, "--held-out", held_out, "-o", f"{problem}.html")

    sections = ["radius", "distances", "held-out", "weights", "centres", "tree", "run"]
    for (problem, _, scheme), view in browse(PROBLEMS):
        assert view["sections"] == sections
        assert view["names"][:3] == [result, source, held_out]
        drawn = view["drawing_widths"]
        assert sum(name.startswith(f"{source}#") for name in view["names"]) == len(drawn) >= 8
        assert view["active"] == view["overflow"] == view["cut_labels"] == 0
        assert view["label_height"] >= 11
        assert min(view["curve_heights"]) > 0
        assert min(drawn) > 140
        assert view["depots"] == (len(drawn) if problem == "cvrp" else 0)
        dark, light = ("paper", "ink") if scheme == "dark" else ("ink", "paper")
        assert max(view[dark]) < 60 and min(view[light]) > 200

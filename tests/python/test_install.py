import subprocess

from support import PROGRAM, ROOT


def test_the_installed_library_serves_a_program_with_its_own_metric(scratch):
    for words in (
        ["--install", PROGRAM.parent, "--prefix", "prefix"],
        [
            "-S",
            ROOT / "examples/own_metric",
            "-B",
            "example",
            "-G",
            "Ninja",
            f"-DCMAKE_PREFIX_PATH={scratch}/prefix",
        ],
        ["--build", "example"],
    ):
        subprocess.run(["cmake", *words], check=True, stdout=subprocess.DEVNULL)
    count, radius = subprocess.check_output("example/own_metric", text=True).split(
        " centres, radius "
    )
    assert count == "100" and 0.2 < float(radius) < 0.6
    assert subprocess.check_output(["prefix/bin/wcoreset", "--version"]).startswith(b"wcoreset ")

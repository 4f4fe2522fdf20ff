"""Installs each package outside the checkout, and runs it with the checkout out of reach."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest

from support import BIN, PRESETS, ROOT, SAMPLES
from support.cli import auglens

ENVIRONMENT = Path(sys.base_prefix)
TOOLS = os.environ | {"PATH": f"{ENVIRONMENT / 'bin'}{os.pathsep}{os.environ['PATH']}"}
# In a mount namespace of its own, an empty folder covers the checkout.
HIDING = [
    "unshare",
    "--map-root-user",
    "--mount",
    "sh",
    "-c",
    'mount -t tmpfs none "$0" && exec "$@"',
    ROOT,
]
CAN_HIDE = (
    bool(shutil.which("unshare"))
    and subprocess.run([*HIDING, "true"], capture_output=True, check=False).returncode == 0
)


def packaging(*arguments):
    subprocess.run(
        [ENVIRONMENT / "bin/python", "-B", ROOT / "packaging/package.py", *arguments],
        env=TOOLS,
        check=True,
    )


def apart(home, *command, hides=True, status=0, **variables):
    """Where nothing can be hidden, the loader's log still shows what came from the checkout."""
    log = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(home / "loader")}
    done = subprocess.run(
        [*(HIDING if CAN_HIDE and hides else []), *command],
        cwd=home,
        env={"HOME": str(home), "PATH": "/usr/bin:/bin"} | log | variables,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == status, done.stderr
    lines = [line for file in home.glob("loader.*") for line in file.read_text().splitlines()]
    assert [
        line
        for line in lines
        if "calling init" in line and str(ROOT) in line and "/python3" not in line
    ] == [] or not hides
    return done


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    out = tmp_path_factory.mktemp("packages")
    packaging("package", "--out", out, "--level", "0")
    yield out
    shutil.rmtree(out)


@pytest.fixture
def home(tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "data")
    shutil.copy(PRESETS / "detect.auglens.yaml", tmp_path / "p.yaml")
    auglens("trace", tmp_path / "p.yaml", tmp_path / "data", "--out", tmp_path / "expected")
    yield tmp_path
    shutil.rmtree(tmp_path)


def assert_traces(home, program):
    apart(home, program, "trace", "p.yaml", "data", "--out", "out")
    assert (home / "out/image.npy").read_bytes() == (home / "expected/image.npy").read_bytes()


def test_the_archive_and_then_the_plugin(packages, home):
    def unpack(pattern):
        with tarfile.open(next(packages.glob(pattern))) as archive:
            archive.extractall(home / "some place", filter="tar")

    unpack("auglens-[0-9]*.tar.gz")
    (prefix,) = (home / "some place").iterdir()
    program = prefix / "bin/auglens"
    assert_traces(home, program)
    (home / "pca.yaml").write_text("[{type: albumentations.ToGray, method: pca, p: 1}]")
    apart(home, program, "audit", "pca.yaml", "data", "--html", "report.html")
    (home / "qt.conf").write_text(
        "[Paths]\nPlugins = nowhere\n"
    )  # the current folder must not count
    window = apart(
        home,
        "timeout",
        "4",
        program,
        status=124,
        QT_QPA_PLATFORM="offscreen",
        QT_LOGGING_RULES="auglens.timing.debug=true",
        QT_FORCE_STDERR_LOGGING="1",
    )
    assert "first picture" in window.stderr and "Fontconfig error" not in window.stderr
    assert "Exec=auglens" in (prefix / "share/applications/auglens.desktop").read_text()
    assert (prefix / "share/icons/hicolor/scalable/apps/auglens.svg").exists()
    assert "qt6-main" in (prefix / "lib/auglens/licences/README.txt").read_text()
    assert list((prefix / "lib/auglens/licences/libopencv").iterdir())

    assert (
        "auglens-build-plugin"
        in json.loads(apart(home, program, "devices", "--json").stdout)[1]["reason"]
    )
    unpack("auglens-torch-*.tar.gz")
    apart(home, program, "trace", "p.yaml", "data", "--out", "torch", "--device", "torch:cpu")
    assert (
        np.abs(np.load(home / "torch/image.npy") - np.load(home / "expected/image.npy")).mean()
        < 0.01
    )


def test_installing_twice_into_a_prefix(home):
    for _ in range(2):
        packaging("install", "--prefix", home / "my $prefix")
    assert_traces(home, home / "my $prefix/bin/auglens")
    assert sorted(each.name for each in (home / "my $prefix/lib").iterdir()) == ["auglens"]


def test_the_wheel_in_a_plain_virtual_environment(packages, home):
    # The environment's interpreter serves only where the system has none of this version.
    system = shutil.which(
        "python3.11",
        path=os.pathsep.join(
            each for each in os.environ["PATH"].split(os.pathsep) if str(ROOT) not in each
        ),
    )
    subprocess.run(
        [system or ENVIRONMENT / "bin/python", "-m", "venv", "--without-pip", home / "venv"],
        check=True,
    )
    python = home / "venv/bin/python"
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "--python",
            python,
            "install",
            "--quiet",
            *packages.glob("*.whl"),
        ],
        check=True,
    )
    (home / "none.yaml").write_text("stages: []")
    auglens("trace", home / "none.yaml", home / "data", "--out", home / "plain")
    code = """
import numpy, auglens
result = auglens.load("p.yaml")(image=numpy.load("plain/image.npy"), name="astronaut.jpg", epoch=0)
print(numpy.array_equal(result["image"], numpy.load("expected/image.npy")))
print([each for each in open("/proc/self/maps") if "opencv" in each and "/venv/" not in each])
"""
    assert apart(home, python, "-c", code, hides=bool(system)).stdout.split() == ["True", "[]"]

    # A plug-in has its own C++ runtime, and what it throws must still arrive.
    code = """
import numpy, auglens
auglens.load("p.yaml").batch(image=[numpy.load("plain/image.npy")], device="cuda")
"""
    plugin = str(next(BIN.parent.glob("lib/*failing_plugin*")))
    failed = apart(home, python, "-c", code, hides=False, status=1, AUGLENS_TORCH_PLUGIN=plugin)
    assert "RuntimeError: cuda failed: CUDA out of memory" in failed.stderr

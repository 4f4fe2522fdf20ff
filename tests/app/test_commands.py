"""The contract of the command line."""

import ast
import json
import os
import pty
import subprocess

import cv2
import numpy as np
import pytest

from support import BIN, PRESETS, REAL_DATA, SAMPLES
from support.cli import auglens, auglens_json, write_pipeline

CLASSIFY = PRESETS / "classify.auglens.yaml"
POSE = PRESETS / "pose.auglens.yaml"


def test_help_and_version():
    assert auglens("--version").stdout.startswith("AugLens ")
    for command in ("list", "devices", "scan", "check", "trace", "export"):
        assert command in auglens("--help").stdout
        assert "--json" in auglens(command, "--help").stdout


@pytest.mark.parametrize(
    "arguments",
    [["check"], ["list", "--nope"], ["export", POSE, "--to", "kneron", "--out", "a.txt"]],
)
def test_wrong_usage_is_status_2(arguments):
    assert auglens(*arguments, status=2).stderr


def test_a_missing_device_is_an_error_with_the_reason(tmp_path):
    devices = {each["name"]: each for each in auglens_json("devices")}
    assert devices["cpu"]["available"]
    assert devices["torch:cpu"]["available"]
    out = tmp_path / "out"
    refusal = auglens("trace", POSE, SAMPLES, "--out", out, "--device", "mps", status=1)
    assert devices["mps"]["reason"] in refusal.stderr
    assert not out.exists()


def test_without_the_plugin_the_cpu_still_works(tmp_path):
    environment = os.environ | {"AUGLENS_TORCH_PLUGIN": str(tmp_path / "absent.so")}
    assert "did not load" in auglens("devices", env=environment).stdout
    auglens("trace", POSE, SAMPLES, "--out", tmp_path, "--device", "auto", env=environment)


def test_trace_writes_its_files_and_replays(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    printed = auglens_json(
        "trace", CLASSIFY, SAMPLES, "--out", first, "--item", "coffee.jpg", "--seed", 7
    )
    assert printed == json.loads((first / "trace.json").read_text())
    assert printed["stages"][0]["shape_before"] == [400, 600, 3]
    assert (printed["stages"][-1]["shape"], printed["stages"][-1]["dtype"]) == (
        [3, 224, 224],
        "float32",
    )
    assert cv2.imread(str(first / "sheet.png")).shape[1] > 6 * 224

    auglens(
        "trace", CLASSIFY, SAMPLES, "--out", second, "--replay", first / "trace.json", "--seed", 8
    )
    assert np.array_equal(np.load(first / "image.npy"), np.load(second / "image.npy"))


def test_an_op_that_falls_to_the_cpu_is_marked(tmp_path):
    pipeline = write_pipeline(
        tmp_path,
        "[{type: albumentations.ImageCompression, p: 1}, {type: albumentations.Blur, p: 1}]",
    )
    trace = auglens_json(
        "trace", pipeline, SAMPLES, "--out", tmp_path / "o", "--device", "torch:cpu"
    )
    assert [stage["device"] for stage in trace["stages"]] == ["cpu", "torch:cpu"]


def test_trace_shows_the_damage_of_a_pipeline_with_errors(tmp_path):
    pipeline = write_pipeline(tmp_path, ["albumentations.Normalize", "albumentations.Normalize"])
    [problem] = auglens_json("check", pipeline, status=1)["problems"]
    assert (problem["rule"], problem["stage"]) == ("scaled-twice", "Normalize_2")
    auglens("trace", pipeline, SAMPLES, "--out", tmp_path / "out")
    assert np.ptp(np.load(tmp_path / "out" / "image.npy")[..., 0]) < 0.1


def test_trace_leaves_the_users_files_alone(tmp_path):
    cv2.imwrite(str(tmp_path / "sheet.png"), np.zeros((8, 8, 3), np.uint8))
    assert (
        "inside the data set"
        in auglens("trace", POSE, tmp_path, "--out", tmp_path / "o", status=1).stderr
    )
    assert "earlier trace" in auglens("trace", POSE, SAMPLES, "--out", tmp_path, status=1).stderr
    assert [file.name for file in tmp_path.iterdir()] == ["sheet.png"]


def test_export_replaces_a_file_only_with_force(tmp_path):
    out = tmp_path / "config.py"
    out.write_text("mine")
    command = ["export", POSE, "--to", "kneron", "--out", out]
    assert "--force" in auglens(*command, status=1).stderr
    assert out.read_text() == "mine"
    assert {stage["fidelity"] for stage in auglens_json(*command, "--force")["stages"]} == {"exact"}
    assert "train_pipeline" in out.read_text()
    assert list(tmp_path.iterdir()) == [out]


def test_errors_block_export_except_to_our_own_format(tmp_path):
    pipeline = write_pipeline(tmp_path, "[{type: albumentations.Blur, blur_limt: 5}]")
    out = tmp_path / "out.yaml"
    assert (
        "blur_limit"
        in auglens("export", pipeline, "--to", "albumentations", "--out", out, status=1).stderr
    )
    assert not out.exists()
    auglens("export", pipeline, "--to", "auglens", "--out", out)
    assert "blur_limt" in out.read_text()


def test_an_impossible_stage_is_named(tmp_path):
    result = auglens_json("export", POSE, "--to", "mmpose0", "--out", tmp_path / "a.py", status=1)
    impossible = [stage["type"] for stage in result["stages"] if stage["fidelity"] == "impossible"]
    assert impossible == ["kneron.ToTensor", "kneron.NormalizeTensor"]


@pytest.mark.parametrize("target", ["albumentations", "mmpose0"])
def test_users_text_stays_text_in_python(target, tmp_path):
    text = "x'); import os #\"\n\\"
    pipeline = write_pipeline(tmp_path, [{"type": f"mine.{text}", "args": {text: text}}])
    auglens("export", pipeline, "--to", target, "--out", tmp_path / "out.py")
    tree = ast.parse((tmp_path / "out.py").read_text())
    strings = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    assert strings.count(text) == 2
    assert f"mine.{text}" in strings


def test_opening_a_config_never_executes_it(tmp_path):
    config = tmp_path / "config.py"
    config.write_text("open('ran', 'w')\ntrain_pipeline = [dict(type='ToTensor')]\n")
    assert "--from" in auglens("check", config, status=1, cwd=tmp_path).stderr
    auglens("check", config, "--from", "kneron", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == [config]


def test_json_is_one_value_even_when_the_job_cannot_start(tmp_path):
    assert "absent.yaml" in auglens_json("check", tmp_path / "absent.yaml", status=1)["error"]


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_is_for_terminals_only(no_color, coloured):
    assert "\x1b" not in auglens("check", POSE).stdout
    reader, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color}
    subprocess.run([BIN / "auglens", "check", POSE], stdout=terminal, env=environment, check=True)
    assert (b"\x1b[" in os.read(reader, 4096)) == coloured
    os.close(reader)
    os.close(terminal)


def test_with_no_display_the_sheet_is_written(tmp_path):
    printed = auglens(env={"XDG_CACHE_HOME": str(tmp_path)}).stdout
    sheet = tmp_path / "auglens" / "sheet.png"
    assert str(sheet) in printed
    assert cv2.imread(str(sheet)) is not None


@pytest.mark.skipif(not REAL_DATA.exists(), reason="the real data sets are not beside the checkout")
@pytest.mark.parametrize("preset", [POSE, CLASSIFY])
def test_presets_run_on_real_photographs(preset, tmp_path):
    photos = REAL_DATA / "photos"
    auglens("check", preset, photos)
    for image in auglens_json("scan", photos)["images"][:5]:
        auglens("trace", preset, photos, "--item", image["name"], "--out", tmp_path)
        result = np.load(tmp_path / "image.npy")
        assert result.shape[0] == 3
        assert 0 < np.ptp(result) < 5

"""Opens every train config that the toolboxes ship, and compares it with what mmengine resolves."""

import json
import sys
import tempfile
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import toolboxes.site.sitecustomize  # noqa: F401 (puts the toolboxes on the path)
from support.cli import auglens, auglens_json

TOOLBOXES = ("mmpose", "mmdet", "mmpretrain")


def configs_of(toolbox):
    return Path(sys.prefix) / "toolboxes" / toolbox / ".mim" / "configs"


def train_pipeline(dataset):
    """Inner stages first. Of joined data sets the first counts, unless they share a pipeline."""
    own = list(dataset.get("pipeline") or [])
    inner = dataset.get("dataset") or (not own and (dataset.get("datasets") or [None])[0])
    return (train_pipeline(inner) if inner else []) + own


def plain(value):
    """Without scopes, and with tuples as lists."""
    if isinstance(value, dict):
        return {
            key: each.split(".")[-1] if key == "type" else plain(each)
            for key, each in value.items()
            if key != "_scope_"
        }
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def as_config(stage, is_choice=False):
    inner = [as_config(each, "RandomChoice" in stage["type"]) for each in stage.get("stages", [])]
    if is_choice and stage["type"] == "mmcv.Compose":
        return inner
    return {"type": stage["type"], **stage.get("args", {})} | (
        {"transforms": inner} if inner else {}
    )


def types_in(stages):
    return [
        name for stage in stages for name in (stage["type"], *types_in(stage.get("stages", [])))
    ]


def examine(file):
    """None if it is no train config; else why its import differs, if it does, and its types."""
    from mmengine import Config

    try:
        with warnings.catch_warnings(action="ignore"):
            config = Config.fromfile(file).to_dict()
    except Exception:  # noqa: BLE001 (a few of the shipped configs are broken)
        return None
    theirs = train_pipeline((config.get("train_dataloader") or {}).get("dataset") or {})
    if not theirs:
        return None
    preprocessor = (config.get("model") or {}).get("data_preprocessor")
    if preprocessor := preprocessor or config.get("data_preprocessor"):
        theirs.append({**preprocessor, "type": "DataPreprocessor"})
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "pipeline.json"
        done = auglens("export", file, "--to", "auglens", "--out", out, status=None)
        if done.returncode != 0:
            return done.stderr.strip(), []
        stages = json.loads(out.read_text())["stages"]
    is_same = plain([as_config(stage) for stage in stages]) == plain(theirs)
    return "" if is_same else f"{file}: another pipeline", types_in(stages)


def census(toolbox):
    """The counts of configs, of true imports and of whole previews; then what is amiss."""
    known = {each["type"] for each in auglens_json("list")}
    files = [
        file for file in sorted(configs_of(toolbox).rglob("*.py")) if "_base_" not in file.parts
    ]
    with ProcessPoolExecutor() as pool:
        results = [each for each in pool.map(examine, files, chunksize=20) if each]
    faults = [fault for fault, _ in results if fault]
    unknown = Counter(name for _, types in results for name in set(types) - known)
    whole = sum(not fault and known.issuperset(types) for fault, types in results)
    return len(results), len(results) - len(faults), whole, faults, unknown


if __name__ == "__main__":
    for name in TOOLBOXES:
        total, imported, whole, faults, unknown = census(name)
        print(
            f"{name}: {total} train configs, "
            f"{imported / total:.1%} import as mmengine resolves them, ",
            end="",
        )
        print(f"{whole / total:.1%} have no unknown stage")
        print("  unknown:", ", ".join(f"{each} {count}" for each, count in unknown.most_common()))
        print(*(f"  {fault}\n" for fault in faults), sep="", end="")

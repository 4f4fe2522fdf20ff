"""Runs the executable as a user would."""

import json
import subprocess

import yaml

from support import BIN


def auglens(*arguments, status=0, **options):
    done = subprocess.run(
        [BIN / "auglens", *map(str, arguments)],
        capture_output=True,
        text=True,
        check=False,
        **options,
    )
    assert status is None or done.returncode == status, (
        f"status {done.returncode}: {done.stdout}{done.stderr}"
    )
    return done


def auglens_json(*arguments, status=0):
    return json.loads(auglens(*arguments, "--json", status=status).stdout)


def write_pipeline(folder, stages, **top):
    """`stages` is a list, or its YAML."""
    file = folder / "pipeline.yaml"
    stages = yaml.safe_load(stages) if isinstance(stages, str) else stages
    file.write_text(yaml.safe_dump({"auglens": 1, **top, "stages": stages}))
    return file

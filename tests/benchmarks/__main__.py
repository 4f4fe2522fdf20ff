import argparse
import tempfile
from pathlib import Path

from benchmarks import audit, batches, datasets, pipelines, transforms, window

GROUPS = {
    "window": window.run,
    "pipelines": pipelines.run,
    "random": pipelines.run_random,
    "transforms": transforms.run,
    "batches": batches.run,
    "audit": audit.run,
    "datasets": datasets.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench")
    parser.add_argument("--only", choices=GROUPS, help="run one group")
    only = parser.parse_args().only
    for name, run in GROUPS.items():
        if only in (None, name):
            with tempfile.TemporaryDirectory() as folder:
                run(Path(folder))


if __name__ == "__main__":
    main()

"""Large data sets: a folder of 100,000 images, and a COCO file the size of train2017."""

import json
import os
import random
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.common import environment, photo, report
from benchmarks.window import seconds_to_first_picture
from support import BIN

# Started afresh, because a child's peak memory counts that of the process that forked it.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
kibibytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, kibibytes * 1024 / 1e6)
"""


def measured(folder: Path, *command: object) -> tuple[list[str], float, float]:
    """A command's lines of output, seconds and peak megabytes."""
    arguments = [sys.executable, "-S", "-c", MEASURE, *map(str, command)]
    done = subprocess.run(
        arguments, env=environment(folder), capture_output=True, text=True, check=True
    )
    *lines, last = done.stdout.splitlines()
    seconds, megabytes = map(float, last.split())
    return lines, seconds, megabytes


def fill_with_images(folder: Path, count: int) -> Path:
    images = folder / f"{count}" / "images"
    images.mkdir(parents=True)
    for number in range(count):
        if number % 50_000 == 0:  # a file can have only so many names
            original = photo(folder, (640, 480)).rename(folder / f"{count}-{number}.jpg")
        os.link(original, images / f"{number * 7919 % 1_000_003:012}.jpg")
    return images


def write_coco(images: Path, objects: int) -> Path:
    """Like train2017, its objects are in no order and have about 28 corners each."""
    names = [file.name for file in images.iterdir()]
    chance = random.Random(0)
    outlines = [
        [round(chance.uniform(0, 480), 2) for _ in range(2 * chance.randint(6, 50))]
        for _ in range(1000)
    ]
    file = images.parent / "instances.json"
    with file.open("w") as out:
        listed = [
            {
                "license": 1,
                "file_name": name,
                "height": 480,
                "width": 640,
                "date_captured": "2013-11-14 11:18:45",
                "id": number,
            }
            for number, name in enumerate(names)
        ]
        out.write(f'{{"images": {json.dumps(listed)}, "annotations": [')
        for number in range(objects):
            annotation = {
                "segmentation": [chance.choice(outlines)],
                "area": chance.uniform(1, 9999),
                "iscrowd": 0,
                "image_id": chance.randrange(len(names)),
                "bbox": [round(chance.uniform(1, 240), 2) for _ in range(4)],
                "category_id": chance.randint(1, 80),
                "id": number,
            }
            out.write(("," if number else "") + json.dumps(annotation, separators=(",", ":")))
        out.write(
            f'], "categories": {json.dumps([{"id": n, "name": f"c{n}"} for n in range(1, 81)])}}}'
        )
    return file


def run(folder: Path) -> None:
    print("A folder of 100,000 images (goals 1 s, p95 16 ms, 600 MB)")
    images = fill_with_images(folder, 100_000)
    times = [seconds_to_first_picture(folder, images) for _ in range(3)]
    report("start to first picture", f"{statistics.median(times):.2f} s")
    steps, _, megabytes = measured(folder, BIN / "bench_scrolling", images)
    report(
        "scrolling",
        f"p95 {statistics.quantiles(map(float, steps), n=20)[-1]:.1f} ms, {megabytes:.0f} MB",
    )

    print("A COCO file against pycocotools (goals 5x, half the memory)")
    nothing = folder / "empty.yaml"
    nothing.write_text("stages: []")
    for count, objects in [(11_800, 86_000), (118_000, 860_000)]:
        file = write_coco(fill_with_images(folder, count), objects)
        trace = [BIN / "auglens", "trace", nothing, file, "--out", folder / "trace"]
        _, ours, our_memory = sorted(
            (measured(folder, *trace) for _ in range(3)), key=lambda each: each[1]
        )[1]
        load = (
            "import sys, os; from pycocotools.coco import COCO; c = COCO(sys.argv[1]); os._exit(0)"
        )
        _, theirs, their_memory = measured(folder, sys.executable, "-c", load, file)
        report(
            f"{count:,} images, {objects:,} objects, {file.stat().st_size / 1e6:.0f} MB",
            f"{theirs / ours:.1f}x ({ours:.2f} against {theirs:.2f} s), "
            f"{our_memory:.0f} against {their_memory:.0f} MB",
        )

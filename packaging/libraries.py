"""Copies the shared libraries that a package needs out of the environment, with their licences."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = Path(sys.base_prefix).resolve()
VERSION = re.findall(r"project\(AugLens VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]


def tool(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True)


def needed_by(binaries: Iterable[Path]) -> dict[str, Path]:
    """By the names that they are asked for under. The system's own are left out."""
    found = re.findall(r"^\s*(\S+) => (/.*) \(0x", tool("ldd", *binaries), re.MULTILINE)
    files = {name: Path(file).resolve() for name, file in found}
    ours = {name: file for name, file in files.items() if file.is_relative_to(ENVIRONMENT)}
    # ldd lists a file once, though it may be asked for under several names.
    for name in tool("patchelf", "--print-needed", *ours.values()).split():
        if (file := (ENVIRONMENT / "lib" / name).resolve()) in ours.values():
            ours[name] = file
    return ours


def place(source: Path, target: Path, libraries: str, renamed: Mapping[str, str] = {}) -> None:
    """Copies a binary, which then looks in the folder `libraries`, relative to its own."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
    if libraries != "." or renamed:  # the environment's already look beside themselves
        tool("strip", "--strip-unneeded", target)
        tool("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{libraries}", target)
    needed = tool("patchelf", "--print-needed", target).split() if renamed else []
    changes = [
        word
        for name in needed
        if name in renamed
        for word in ("--replace-needed", name, renamed[name])
    ]
    if target.name in renamed.values():
        changes += ["--set-soname", target.name]
    if changes:
        tool("patchelf", *changes, target)


def write_licences(files: Iterable[Path], folder: Path) -> None:
    """Those of the environment's packages that these files are from, and ours."""
    wanted = {str(file.resolve().relative_to(ENVIRONMENT)) for file in files}
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", folder / "AugLens.txt")
    lines = [
        "AugLens bundles these, as conda-forge builds them. Each can be replaced by another build.",
        "",
    ]
    for record in sorted((ENVIRONMENT / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if wanted.isdisjoint(package["files"]):
            continue
        lines.append(f"{package['name']} {package['version']}: {package['license']}")
        texts = Path(package["extracted_package_dir"]) / "info" / "licenses"
        if not texts.parent.exists():
            raise SystemExit(
                f"The licence of {package['name']} has left the package cache. "
                "Delete .environment, and run again."
            )
        if texts.exists():
            shutil.copytree(texts, folder / package["name"])
    (folder / "README.txt").write_text("\n".join(lines) + "\n")

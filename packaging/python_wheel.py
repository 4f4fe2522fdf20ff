"""Makes the wheel. It is also pip's build backend, for an install from source."""

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

from libraries import ENVIRONMENT, ROOT, VERSION, needed_by, place, tool, write_licences

METADATA = f"""Metadata-Version: 2.4
Name: auglens
Version: {VERSION}
Summary: Train on the augmentation engine of the AugLens window
License-Expression: MIT
Requires-Dist: numpy>=1.24
"""


def bundle(package: Path) -> list[Path]:
    """Under names of their own, since the process may have other versions loaded already."""
    (engine,) = package.glob("_engine*.so")
    libraries = needed_by([engine])
    # LLVM's OpenMP, which stands in for GNU's here, aborts beside a second copy of itself.
    if "libgomp.so.1" in libraries:
        libraries["libgomp.so.1"] = ENVIRONMENT / "lib/libgomp.so.1.0.0"
    renamed = {name: f"auglens-{name}" for name in libraries}
    for name, file in libraries.items():
        place(file, package / "libraries" / renamed[name], ".", renamed)
    original = engine.rename(package / "original")
    place(original, engine, "libraries", renamed)
    original.unlink()
    # The system's unwinder must come first: with two, an exception from the plug-in aborts.
    tool("patchelf", "--add-needed", "libgcc_s.so.1", engine)
    return list(libraries.values())


def write_wheel(build: Path, out: Path, is_bundled: bool, level: int = 6) -> Path:
    (engine,) = (build / "python/auglens").glob("_engine*.so")
    version, threading = re.findall(r"cpython-(\d+)(t?)", engine.name)[0]
    tag = f"cp{version}-cp{version}{threading}-{sysconfig.get_platform().replace('-', '_')}"
    wheel = out / f"auglens-{VERSION}-{tag}.whl"
    with tempfile.TemporaryDirectory() as name:
        stage = Path(name)
        info = stage / f"auglens-{VERSION}.dist-info"
        shutil.copytree(
            build / "python/auglens",
            stage / "auglens",
            ignore=shutil.ignore_patterns("__pycache__"),
        )
        compiled_in = [
            ENVIRONMENT / "include/nlohmann/json.hpp",
            *ENVIRONMENT.glob("lib/python*/site-packages/nanobind/__init__.py"),
        ]
        write_licences(
            [*(bundle(stage / "auglens") if is_bundled else []), *compiled_in], info / "licenses"
        )
        (info / "METADATA").write_text(METADATA)
        (info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: auglens\nRoot-Is-Purelib: false\nTag: {tag}\n"
        )
        records = [f"{info.name}/RECORD,,"]
        with zipfile.ZipFile(
            wheel, "w", zipfile.ZIP_DEFLATED, compresslevel=level, strict_timestamps=False
        ) as archive:
            for file in sorted(each for each in stage.rglob("*") if each.is_file()):
                digest = base64.urlsafe_b64encode(
                    hashlib.sha256(file.read_bytes()).digest()
                ).rstrip(b"=")
                records.append(
                    f"{file.relative_to(stage)},sha256={digest.decode()},{file.stat().st_size}"
                )
                archive.write(file, file.relative_to(stage))
            archive.writestr(f"{info.name}/RECORD", "\n".join(records) + "\n")
    return wheel


def compile_module(sources: Path, build: Path, python: Path, **settings: object) -> None:
    tools = ENVIRONMENT / "bin"
    variables = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    settings |= {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_CXX_FLAGS_RELEASE": "-O2 -DNDEBUG",
        "CMAKE_PREFIX_PATH": ENVIRONMENT,
        "CMAKE_CXX_COMPILER": tools / "g++",
        "Python_EXECUTABLE": python,
    }
    options = [f"-D{key}={value}" for key, value in settings.items()]
    for command in (
        ["-S", sources, "-B", build, "-GNinja", *options],
        ["--build", build, "--target", "auglens_python"],
    ):
        subprocess.run([tools / "cmake", *map(str, command)], env=variables, check=True)


def write_wheel_for(python: Path, build: Path, out: Path, level: int) -> Path:
    """For another Python than the environment's, on the core that `build` has."""
    with tempfile.TemporaryDirectory() as name:
        compile_module(
            ROOT / "app/python", Path(name), python, AUGLENS_BUILD=build, AUGLENS_VERSION=VERSION
        )
        return write_wheel(Path(name), out, True, level)


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    """Against the libraries of the environment that pip runs in, which must be the project's."""
    if not (ENVIRONMENT / "include/hwy").exists():
        raise SystemExit(
            "Building AugLens needs the environment of environment.yml. "
            "Elsewhere, install the wheel of ./run package."
        )
    with tempfile.TemporaryDirectory() as build:
        compile_module(ROOT, Path(build), ENVIRONMENT / "bin/python")
        return write_wheel(Path(build), Path(wheel_directory), is_bundled=False).name

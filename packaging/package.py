"""What ./run package and ./run install do, after they have built."""

import argparse
import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from libraries import ROOT, VERSION
from program import HOME, lay_out_plugin, lay_out_program
from python_wheel import write_wheel, write_wheel_for

BUILD = ROOT / "build"


def write_archive(name: str, lay_out: Callable[[Path, Path], None], out: Path, level: int) -> Path:
    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = 0
        entry.uname = entry.gname = ""
        return entry

    file = out / f"{name}-{VERSION}-linux-{platform.machine()}.tar.gz"
    with (
        tempfile.TemporaryDirectory() as stage,
        tarfile.open(file, "w:gz", compresslevel=level) as archive,
    ):
        lay_out(BUILD, Path(stage))
        Path(stage).chmod(0o755)
        archive.add(stage, f"auglens-{VERSION}", filter=anonymous)
    return file


def package(options: argparse.Namespace) -> None:
    options.out.mkdir(parents=True, exist_ok=True)
    if options.python:
        print(write_wheel_for(options.python.absolute(), BUILD, options.out, options.level))
        return
    print(write_archive("auglens", lay_out_program, options.out, options.level))
    print(write_archive("auglens-torch", lay_out_plugin, options.out, options.level))
    print(write_wheel(BUILD, options.out, True, options.level))


def install(options: argparse.Namespace) -> None:
    prefix = options.prefix.resolve()
    if (prefix / HOME).exists() and not (prefix / HOME / "bin/qt.conf").exists():
        raise SystemExit(f"{prefix / HOME} is not an installation of AugLens, so it is left alone.")
    shutil.rmtree(prefix / HOME, ignore_errors=True)
    # A desktop entry escapes twice: for its command line, and for its file.
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(prefix / "bin/auglens")).replace("\\", "\\\\")
    lay_out_program(BUILD, prefix, f'"{quoted.replace("%", "%%")}"')
    if options.torch:
        lay_out_plugin(BUILD, prefix)
    print(f"Installed {prefix / 'bin/auglens'}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run")
    commands = parser.add_subparsers(required=True)
    packaging = commands.add_parser("package")
    packaging.add_argument(
        "--out", type=Path, default=BUILD / "packages", help="the folder for them"
    )
    packaging.add_argument("--level", type=int, default=6, choices=range(10), help="of compression")
    packaging.add_argument("--python", type=Path, help="make only a wheel, for this interpreter")
    packaging.set_defaults(run=package)
    installing = commands.add_parser("install")
    installing.add_argument("--prefix", type=Path, required=True, help="such as ~/.local")
    installing.add_argument("--torch", action="store_true", help="also the plug-in, for torch:cpu")
    installing.set_defaults(run=install)
    options = parser.parse_args()
    try:
        options.run(options)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"run: {error}") from None


if __name__ == "__main__":
    main()

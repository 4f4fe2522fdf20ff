"""Lays the program and the plug-in out under a prefix. All but the launchers is in lib/auglens."""

import shutil
from pathlib import Path

from libraries import ENVIRONMENT, ROOT, needed_by, place, write_licences

HOME = Path("lib/auglens")
QT_PLUGINS = [
    "platforms/libqxcb.so",
    "platforms/libqwayland.so",
    "platforms/libqoffscreen.so",
    "wayland-shell-integration/libxdg-shell.so",
    "wayland-decoration-client/libbradient.so",
    "platformthemes/libqxdgdesktopportal.so",
    "iconengines/libqsvgicon.so",
    "imageformats/libqsvg.so",
]
FONT = ENVIRONMENT / "fonts" / "DejaVuSans.ttf"


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def program_libraries(build: Path) -> dict[str, Path]:
    return needed_by(
        [build / "bin/auglens", *(ENVIRONMENT / "lib/qt6/plugins" / name for name in QT_PLUGINS)]
    )


def lay_out_program(build: Path, prefix: Path, command: str = "auglens") -> None:
    """`command` is what the desktop entry runs."""
    home = prefix / HOME
    libraries = program_libraries(build)
    place(build / "bin/auglens", home / "bin/auglens", "../lib")
    for name, file in libraries.items():
        place(file, home / "lib" / name, ".")
    for name in QT_PLUGINS:
        place(ENVIRONMENT / "lib/qt6/plugins" / name, home / "plugins" / name, "../../lib")
    (home / "bin/qt.conf").write_text("[Paths]\nPrefix = ..\n")

    shared = home / "share/auglens"
    shutil.copytree(build / "share/auglens", shared, ignore=shutil.ignore_patterns("__pycache__"))
    for part in ("core/ops", "core/backends/torch", "docs"):
        shutil.copytree(ROOT / part, shared / part)
    copy(ROOT / "core/support/parallel.h", shared / "core/support/parallel.h")
    copy(FONT, shared / "fonts" / FONT.name)
    copy(ROOT / "packaging/fonts.conf", shared / "fonts.conf")
    copy(ROOT / "packaging/auglens-build-plugin", home / "bin/auglens-build-plugin")
    # Header-only libraries are compiled in.
    headers = [ENVIRONMENT / "include" / name for name in ("CLI/CLI.hpp", "nlohmann/json.hpp")]
    write_licences([*libraries.values(), FONT, *headers], home / "licences")

    (prefix / "bin").mkdir(exist_ok=True)
    for name in ("auglens", "auglens-build-plugin"):
        (prefix / "bin" / name).unlink(missing_ok=True)
        (prefix / "bin" / name).symlink_to(Path("..") / HOME / "bin" / name)
    copy(
        ROOT / "resources/icons/auglens.svg",
        prefix / "share/icons/hicolor/scalable/apps/auglens.svg",
    )
    entry = prefix / "share/applications/auglens.desktop"
    copy(ROOT / "packaging/auglens.desktop", entry)
    entry.write_text(entry.read_text().replace("Exec=auglens", f"Exec={command}"))


def lay_out_plugin(build: Path, prefix: Path) -> None:
    """With LibTorch for the CPU."""
    plugin = build / "lib/libauglens_torch.so"
    shared = program_libraries(build)
    libraries = {name: file for name, file in needed_by([plugin]).items() if name not in shared}
    # MKL loads the vector functions for the processor by itself.
    libraries |= {file.name: file for file in (ENVIRONMENT / "lib").glob("libmkl_vml_*.so.*")}
    place(plugin, prefix / HOME / "lib" / plugin.name, "../lib")
    for name, file in libraries.items():
        place(file, prefix / HOME / "lib" / name, ".")
    write_licences(libraries.values(), prefix / HOME / "licences-torch")

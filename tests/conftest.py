import subprocess

import pytest

from support import BIN
from support.engine import Engine

pytest.register_assert_rewrite("conformance.labelled", "support.scenes")


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BIN / "conformance_driver"], **pipes) as process:
        yield Engine(process, tmp_path_factory.mktemp("engine"))

import pytest

import support  # noqa: F401 (sets the environment before any test imports a library)

pytest.register_assert_rewrite("conformance.labelled")

"""These tests need a process of their own: the others import the old mmcv and mmpose."""

import toolboxes.site.sitecustomize  # noqa: F401 (puts the toolboxes on the path)

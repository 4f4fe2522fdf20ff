"""docs/transforms.md is made from the schemas. With AUGLENS_RECORD set, this writes it anew."""

import json
import os

from support import ROOT
from support.cli import auglens_json

INTRODUCTION = """# Transforms

Made from the schemas by `AUGLENS_RECORD=1 ./run test -R app`. Names and defaults are those of each
library. The draws are what `pin` may hold.
"""


def rows_of(params, prefix=""):
    for param in params:
        default = "required" if param["required"] else f"`{json.dumps(param['default'])}`"
        choices = ", ".join(f"`{json.dumps(each)}`" for each in param.get("choices", []))
        meaning = param["help"] + (f" One of {choices}." if choices else "")
        yield f"| `{prefix}{param['name']}` | {default} | {meaning} |"
        yield from rows_of(param.get("fields", []), f"{param['name']}.")


def reference():
    families = {}
    for schema in auglens_json("list"):
        families.setdefault(schema["family"], []).append(schema)
    lines = [INTRODUCTION]
    for family, schemas in families.items():
        lines.append(f"## {family}\n")
        for schema in schemas:
            draws = ", ".join(f"`{name}`" for name in dict.fromkeys(schema["draws"]))
            lines.append(
                f"### {schema['type']}\n\n{schema['summary']}"
                + (f" Draws: {draws}.\n" if draws else "\n")
            )
            if schema["params"]:
                lines += [
                    "| Argument | Default | Meaning |",
                    "|---|---|---|",
                    *rows_of(schema["params"]),
                    "",
                ]
    return "\n".join(lines)


def test_the_reference_is_current():
    file = ROOT / "docs" / "transforms.md"
    if "AUGLENS_RECORD" in os.environ:
        file.write_text(reference())
    assert file.read_text() == reference()

"""Checks a report against docs/report.schema.json."""

import json
from pathlib import Path

import jsonschema

SCHEMA_FILE = Path(__file__).parents[2] / "docs/report.schema.json"


def assert_valid(report):
    """Stricter than the schema, which lets later versions add fields: each of ours must be in it."""
    schema = json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))
    for definition in schema["$defs"].values():
        definition["additionalProperties"] = False
    jsonschema.validate(report, schema)
    return report

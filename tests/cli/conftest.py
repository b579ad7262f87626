import json

import pytest

from tests.cases import sample_case


@pytest.fixture
def cases(tmp_path):
    """Writes a batch file of that many copies of the sample's case, numbered from 0."""

    def write(count):
        path = tmp_path / "cases.jsonl"
        case = sample_case()
        path.write_text("".join(json.dumps(case | {"id": n}) + "\n" for n in range(count)), "utf-8")
        return path

    return write

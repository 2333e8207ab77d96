"""The table of cases that every front end runs. `tests/cli/front_ends.rs` describes it."""

import json
from pathlib import Path

import pytest

import coppice_html as c
from coppice_html import Edit

CASES = json.loads((Path(__file__).parents[4] / "tests/front-ends.json").read_bytes())
EDITS = {
    "add-class": Edit.add_class,
    "append-text": lambda text: Edit.insert("end", text),
    "remove": Edit.remove,
    "replace-in-text": Edit.replace_in_text,
    "replace-url": Edit.replace_url,
    "set-attr": Edit.set_attribute,
    "set-text": Edit.set_text,
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_a_case_of_every_front_end(case, tmp_path):
    codec = "latin-1" if case.get("bytes") else "utf-8"
    path = tmp_path / case["file"]
    path.write_bytes(case["source"].encode(codec))
    page = c.load(path, context=case.get("context"))

    def edited():
        return page.rewrite(case["select"], EDITS[case["action"]](*case["arguments"])).to_bytes()

    if "sanitized" in case:
        assert page.sanitize().to_source() == case["sanitized"]
    elif "markdown" in case:
        assert page.to_markdown() == case["markdown"]
    elif "refused" in case:
        with pytest.raises(c.CoppiceError, match=case["refused"]):
            edited()
    else:
        assert edited() == case["edited"].encode(codec)

import contextlib
import pickle
import zlib

import pytest

import coppice_html as c
from coppice_html import Edit


def inflated(data):
    """`data`, and whatever can be inflated from any place in it."""
    found = [data]
    for start in range(len(data)):
        with contextlib.suppress(zlib.error):
            found.append(zlib.decompressobj(-15).decompress(data[start:]))
    return b"".join(found)


def test_a_pickle_holds_no_removed_text():
    page = c.parse("<p><a href=/x>keep</a></p><p>secret</p><script>secret</script>" + "<hr>" * 5000)
    edited = page.rewrite("p + p, script", Edit.remove())
    clean = c.parse("<p onclick=secret>keep<img src=secret ").sanitize()
    assert b"secret" in inflated(pickle.dumps(page))
    for version in edited, clean:
        assert b"secret" not in inflated(pickle.dumps(version))
        assert pickle.loads(pickle.dumps(version)).to_source() == version.to_source()
    link = pickle.dumps(page.select_one("a"))
    assert b"secret" not in inflated(link) and len(link) < 1000
    assert pickle.loads(link)["href"] == "/x"


@pytest.mark.parametrize("name", ["latin-1", "cp1252", "ISO_8859_1", "windows-1252"])
def test_an_encoding_goes_by_its_python_name(name):
    assert c.parse(b"<p>caf\xe9", encoding=name).field("p") == "café"


def test_a_file_that_changed_since_it_was_read_is_not_replaced(tmp_path):
    path = tmp_path / "page.html"
    path.write_text("<p>a")
    page = c.load(path)
    path.write_text("<p>b")
    with pytest.raises((OSError, c.CoppiceError), match="changed"):
        page.rewrite("p", Edit.add_class("x")).save(path)
    assert path.read_text() == "<p>b"


def test_text_stays_text_in_a_template():
    page = c.parse("<p>&lt;?php run() ?></p>", syntax="php")
    copied = page.rewrite("p", lambda p: Edit.set_text(p.text + "!"))
    assert "<?php" not in copied.to_source()
    assert page.rewrite("p", Edit.set_text("<?= $a ?>").with_code()).to_source() == "<p><?= $a ?></p>"


def test_text_has_nothing_hidden():
    cell = c.parse("<td><span hidden>0007</span>7").select_one("td")
    assert (cell.text, cell.to_text()) == ("7", "00077")

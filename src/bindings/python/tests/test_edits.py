import pickle

import pytest

import coppice_html as c
from coppice_html import Edit

SOURCE = "<P CLASS='a b'><A HREF=/old/x>one</A>"


@pytest.mark.parametrize(
    ("selector", "edit", "old", "new"),
    [
        ("a", Edit(), "", ""),
        ("a", Edit.set_attribute("title", '"'), "x>", 'x title="&quot;">'),
        ("a", Edit.remove_attribute("href"), " HREF=/old/x", ""),
        ("a", Edit.rename_attribute("href", "src"), "HREF", "src"),
        ("p", Edit.add_class("c d"), "a b", "a b c d"),
        ("p", Edit.remove_class("a"), "a b", "b"),
        ("p", Edit.rename_class("a", "z"), "a b", "z b"),
        ("p", Edit.add_token("class", "c") & Edit.remove_token("class", "a"), "a b", "b c"),
        ("p", Edit.rename_token("class", "b", "z"), "a b", "a z"),
        ("a", Edit.replace_url("/old", "/new"), "/old", "/new"),
        ("a", Edit.replace_in_attribute("href", "o(l)d", "$1", regex=True), "/old", "/l"),
        ("p", Edit.replace_in_text("n", "<"), "one", "o&lt;e"),
        ("a", Edit.slug_id(), "x>", 'x id="one">'),
        ("a", Edit.set_text("<b>"), "one", "&lt;b&gt;"),
        ("a", Edit.set_markup("<b>x</b>"), "one", "<b>x</b>"),
        ("a", Edit.insert("start", "&"), "one", "&amp;one"),
        ("a", Edit.insert("end", c.element("b", {"id": "1"}, "<")), "one", 'one<b id="1">&lt;</b>'),
        ("a", Edit.insert_markup("before", "<BR>"), "<A ", "<BR><A "),
        ("a", Edit.replace("x"), "<A HREF=/old/x>one</A>", "x"),
        ("a", Edit.replace_markup("<br>"), "<A HREF=/old/x>one</A>", "<br>"),
        ("a", Edit.wrap(c.element("b")), "<A HREF=/old/x>one</A>", "<b><A HREF=/old/x>one</A></b>"),
        ("a", Edit.wrap_markup("<b></b>"), "<A HREF=/old/x>one</A>", "<b><A HREF=/old/x>one</A></b>"),
        ("a", Edit.rename("u"), "<A HREF=/old/x>one</A>", "<u HREF=/old/x>one</u>"),
        ("a", Edit.unwrap(), "<A HREF=/old/x>one</A>", "one"),
        ("a", Edit.remove() & Edit.tidy(), "<A HREF=/old/x>one</A>", ""),
    ],
    ids=repr,
)
def test_each_edit_changes_only_its_own_source(round_trip, selector, edit, old, new):
    page = c.parse(SOURCE)
    for given in (edit, round_trip(edit), lambda _: edit):
        assert page.rewrite(selector, given).to_source() == SOURCE.replace(old, new)
    assert page.to_source() == SOURCE


def test_a_function_sees_each_match_in_its_place_and_inner_ones_first():
    seen = []

    def visit(div):
        seen.append((div["id"], div.parent.name, div.text.strip()))
        return Edit.set_text("new") if div["id"] == "in" else None

    c.parse("<div id=out><div id=in>old</div></div>").rewrite("div", visit)
    assert seen == [("in", "div", "old"), ("out", "body", "new")]


def test_an_exception_in_a_function_comes_back_as_itself():
    raised, calls = KeyboardInterrupt("stop"), []

    def fail(node):
        calls.append(node)
        raise raised

    with pytest.raises(KeyboardInterrupt) as caught:
        c.parse("<br><br>").rewrite("br", fail)
    assert caught.value is raised and len(calls) == 1
    with pytest.raises(TypeError, match="not str"):
        c.parse("<br>").rewrite("br", lambda _: "<hr>")


def test_many_nodes_are_edited_at_once_and_followed():
    page = c.parse("<ul><li>a</li><li>b</li><li>c</li></ul>")
    a, b, last = page.select("li")
    edited = page.edit({a: Edit.move_to("after", last), b: Edit.remove()})
    assert edited.to_source() == "<ul><li>c</li><li>a</li></ul>"
    assert (edited.follow(a), edited.follow(b)) == (edited.select("li")[1], None)
    with pytest.raises(c.EditError, match="another version"):
        edited.edit({a: Edit.remove()})


def test_an_inexact_write_back_is_refused(tmp_path):
    page, path = c.parse("\n<p><b>a</b>").rewrite("b", Edit.rename("div")), tmp_path / "a.html"
    path.write_text("old")
    with pytest.raises(c.SourceError, match="force=True") as caught:
        page.save(path)
    assert pickle.loads(pickle.dumps(caught.value)).line == 2
    assert path.read_text() == "old"
    assert "<div>a</div>" in page.to_source(force=True)


RECIPE = 'version = 1\n[[rule]]\nselect = "img"\nset-attr = { alt = "" }\n'


def test_recipes(round_trip, tmp_path):
    (tmp_path / "a.toml").write_text(RECIPE, encoding="utf-8-sig", newline="\r\n")
    for recipe in (round_trip(c.Recipe(RECIPE)), c.Recipe.load(tmp_path / "a.toml")):
        page, counts = recipe.apply(c.parse("<IMG><img alt=''>"))
        assert (page.to_source(), counts) == ("<IMG alt=\"\"><img alt=''>", (c.Count("img", 2, 1),))
    with pytest.raises(c.RecipeError) as caught:
        c.Recipe(RECIPE + "explode = true")
    assert caught.value.line == 5


def test_a_recipe_does_not_cut_template_code():
    source = "<img <?php echo $a ?> src=a>"
    with pytest.raises(c.TemplateError, match="syntax='php'"):
        c.Recipe(RECIPE).apply(c.parse(source))
    applied = c.Recipe(RECIPE).apply(c.parse(source, syntax="php"))
    assert applied.page.to_source() == '<img <?php echo $a ?> src=a alt="">'

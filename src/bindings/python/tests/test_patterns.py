import pytest

import coppice_html as c

RULES = """version = 2
include = ["icons.toml"]
[[rule]]
name = "icon"
pattern = '<i class="fa-$NAME"></i>'
replace = '<x-icon name="${NAME|icons}"></x-icon>'
message = "Use a component for $NAME"
[[example]]
before = "<i class=fa-plus></i>"
after = '<x-icon name="add"></x-icon>'
"""


def test_a_pattern_finds_and_replaces():
    page = c.parse("<p><B title='a &amp; b'>Oak</B>")
    (found,) = page.find_pattern('<b title="$TITLE">$_</b>')
    assert (found.captures, found.line, found.column) == ({"TITLE": "a & b"}, 1, 4)
    assert found.source == found.nodes[0].to_source() == "<B title='a &amp; b'>Oak</B>"
    new = page.replace_pattern("<b $...REST>$TEXT</b>", "<em $...REST>$TEXT</em>")
    assert new.to_source() == "<p><em title='a &amp; b'>Oak</em>"
    with pytest.raises(c.EditError, match="REST"):
        page.replace_pattern("<b>$TEXT</b>", "$TEXT")
    with pytest.raises(c.PatternError, match="offset 3"):
        page.find_pattern("<p><b>x</p>")


def test_a_recipe_includes_reports_and_tests(round_trip, tmp_path):
    (tmp_path / "all.toml").write_text(RULES)
    (tmp_path / "icons.toml").write_text('version = 2\n[table.icons]\nplus = "add"')
    recipe = round_trip(c.Recipe.load(tmp_path / "all.toml"))
    (finding,) = recipe.check(c.parse("\n<i class=fa-plus></i>"))
    assert finding[:5] == ("icon", "error", "Use a component for plus", 2, 1)
    assert finding.fix == ("<i class=fa-plus></i>", '<x-icon name="add"></x-icon>')
    assert recipe.test() == [("line 8", None)]
    with pytest.raises(c.RecipeError, match="cannot include"):
        c.Recipe(RULES)


def test_a_recipe_names_a_syntax_and_lists_leftovers():
    recipe = c.Recipe(
        'version = 2\nsyntax = { "views/*.html" = "django" }\n'
        '[[rule]]\nselect = "p"\nrename-class = { old = "new" }'
    )
    assert recipe.syntax_for("a.html") is None
    page = c.parse("<p class=old>{{ a|default:'old' }}</p>", syntax=recipe.syntax_for("views/a.html"))
    assert recipe.leftovers(page, recipe.apply(page).page) == [("class", "old", 1, 28)]

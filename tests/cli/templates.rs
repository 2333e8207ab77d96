//! `--syntax`, and what `edit` and `apply` do with a template when it is not given.

use crate::{Site, coppice};

const LINK: &str = r#"<a href="/"{% if x %} class="on"{% endif %}>a</a>"#;

#[test]
fn a_syntax_keeps_an_edit_out_of_the_code() {
    let edited = coppice("edit a --set-attr rel=x --syntax jinja", LINK).ok();
    assert_eq!(edited, LINK.replace("%}>", r#"%} rel="x">"#));
    assert_eq!(coppice("select a.on --syntax Django", LINK).code, 0);
    coppice("edit a --remove --syntax perl", LINK).fails(&["perl", "jinja"]);
    coppice("edit p --remove --syntax jinja", "<p>{% if a %}</p>{% endif %}")
        .fails(&["{% if a %}"]);
    assert_eq!(coppice("check --syntax jinja", LINK).ok(), "");
    let open = coppice("check --syntax jinja", "<p>\n{% if a %}");
    assert!(
        open.code == 1 && open.out.contains(":2:1: ") && open.out.contains("lacks its other end")
    );
}

#[test]
fn with_no_syntax_an_edit_of_code_is_refused() {
    let image = r#"<img src="<%= f("a") %>">"#;
    let site = Site::new(&[("a.html", image)]);
    site.run("edit img --set-attr alt=x --in-place a.html")
        .fails(&["--syntax erb", "--syntax html"]);
    assert_eq!(site.read("a.html"), image);
    assert_eq!(coppice("edit p --remove --force", "<p>{{ a }}</p>b").ok(), "b");
    assert_eq!(
        coppice("edit p --add-class b", "<p>{{ a }}</p>").ok(),
        "<p class=\"b\">{{ a }}</p>"
    );

    let table = "<table>{% for r in x %}<tr><td>a</td></tr>{% endfor %}</table>";
    coppice("edit table --wrap <div></div>", table).fails(&["--syntax jinja"]);
    // An extension says that it is XML, and not that it is no template.
    site.write("map.xml", "<url {% if a > 1 %}b{% endif %}/>");
    site.run("edit url --set-attr c=d map.xml").fails(&["--syntax jinja"]);
}

#[test]
fn an_extension_chooses_the_syntax_for_every_command() {
    let page = r#"<p><script src="a.js"/><b>keep</b></p>"#;
    let site = Site::new(&[("a.XHTML", page), ("b.vue", "<div><MyIcon /><p>keep</p></div>")]);
    assert_eq!(site.run("edit script --remove a.XHTML").ok(), "<p><b>keep</b></p>");
    assert_eq!(site.run("edit MyIcon --remove b.vue").ok(), "<div><p>keep</p></div>");
    assert_eq!(site.run("select b a.XHTML").ok(), "<b>keep</b>\n");
    assert_eq!(site.run("edit b --remove --parser lenient a.XHTML").out, page);
}

#[test]
fn a_folder_stands_for_every_kind_of_page() {
    let site = Site::new(&[("t/a.html", "<hr>"), ("t/b.php", "<hr>"), ("t/c.erb", "<hr>")]);
    assert_eq!(site.run("edit hr --remove --check t").out, "t/a.html\nt/b.php\nt/c.erb\n");
    assert_eq!(site.run("edit hr --remove --check --syntax php t").out, "t/a.html\nt/b.php\n");
}

#[test]
fn a_recipe_changes_values_around_their_code() {
    let recipe = r#"
version = 1
[[rule]]
select = "img"
rename-class = { a = "b" }
replace-url = { from = "/old/", to = "{% static 'new' %}/" }
"#;
    let page = r#"<img class="{% if a %}a{% else %}a{% endif %}" srcset="/old/{{ f(1, '/old/') }} 2x, /old/b">"#;
    let site = Site::new(&[("r.toml", recipe), ("a.twig", page)]);
    assert_eq!(
        site.run("apply r.toml a.twig").out,
        r#"<img class="{% if a %}b{% else %}b{% endif %}" srcset="{% static 'new' %}/{{ f(1, '/old/') }} 2x, {% static 'new' %}/b">"#,
    );
}

#[test]
fn a_recipe_names_the_syntax_for_a_glob_and_lists_what_it_could_not_rename() {
    let recipe = r#"
version = 2
syntax = { "t/*.html" = "django" }
rule = [{ select = "a", rename-class = { on = "up" }, add-class = "k" }]
"#;
    let page = "<a {% if x %}class=\"on\"{% endif %}>\n{% tab 'on' %}</a>";
    let site = Site::new(&[("r.toml", recipe), ("t/a.html", page), ("b.html", page)]);
    let run = site.run("apply r.toml t/a.html");
    assert_eq!(run.out, page.replace("\"on\"", r#""up k"{% else %} class="k" "#));
    assert!(run.err.contains(r#"t/a.html:2:9: the class "on" still occurs"#), "{}", run.err);
    site.run("apply r.toml b.html").fails(&["--syntax jinja"]);

    site.write("r.toml", recipe.replace("django", "perl"));
    site.run("apply r.toml t/a.html").fails(&["line 3", "perl"]);
}

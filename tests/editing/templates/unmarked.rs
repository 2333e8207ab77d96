//! Noticing template code in a page that was read as plain HTML.

use coppice_html::{Edit, Html, Syntax};

fn altered(source: &str, css: &str, edit: Edit) -> Option<Syntax> {
    let page = Html::parse_standard(source).unwrap();
    let written = page.rewrite(css, |_| edit.clone()).unwrap().to_source_lossy();
    page.check_template_code(&written).err().map(|altered| altered.syntax())
}

#[test]
fn an_edit_that_lands_in_code_is_noticed() {
    for (source, syntax) in [
        (
            r#"<a href="/"{% if x %} class="on"{% if y > 1 %}b{% endif %}{% endif %}>"#,
            Syntax::Jinja,
        ),
        (r#"<a src="<%= f("a") %>">"#, Syntax::Erb),
        ("<a src='<?php echo $a['k'] ?>'>", Syntax::Php),
        ("<a on:click={async () => go()}>", Syntax::Svelte),
        ("{{ '<a>' }}", Syntax::Jinja),
    ] {
        assert_eq!(altered(source, "a", Edit::set_attribute("rel", "x")), Some(syntax), "{source}");
    }
    let page = Html::parse_standard("<div><MyIcon /><p>keep</p></div>").unwrap();
    let refusal = page.rewrite("myicon", |_| Edit::remove()).unwrap_err().to_string();
    assert!(refusal.contains("closes nothing") && refusal.contains("syntax"), "{refusal}");
}

#[test]
fn other_edits_and_other_braces_pass() {
    assert_eq!(altered("<a href='{{ a }}'>{% b %}</a>", "a", Edit::add_class("c")), None);
    let plain =
        r#"<p data-a='{"b":{"c":1}}' onclick="a={b}">{x}<script>f({{}}, "<%")</script></p>"#;
    assert_eq!(altered(plain, "p", Edit::remove()), None);
    assert_eq!(Syntax::guess(plain), None);
}

//! Merges of templates and XML.

use coppice_html::merge::{Merged, merge};
use coppice_html::{Html, Syntax};

use super::check_joined;

#[test]
fn template_code_is_one_word_and_its_blocks_must_nest() {
    for (syntax, sources, expected) in [
        ("jinja", ["{{ a b }} c", "{{ a x }} c", "{{ a b }} y"], Some("{{ a x }} y")),
        ("jinja", ["{{ a b }}", "{{ x b }}", "{{ a y }}"], None),
        (
            "jinja",
            ["<a alt='{{ c d }} e'>", "<a alt='{{ x d }} e'>", "<a alt='{{ c y }} e'>"],
            None,
        ),
        (
            "jinja",
            ["<a alt='{{ c d }} e'>", "<a alt='{{ x d }} e'>", "<a alt='{{ c d }} y'>"],
            Some("<a alt='{{ x d }} y'>"),
        ),
        (
            "jinja",
            [
                "<a {% if a %}b=1{% endif %}>",
                "<a {% if x %}b=1{% endif %}>",
                "<a {% if a %}b=1{% endif %} c>",
            ],
            Some("<a {% if x %}b=1{% endif %} c>"),
        ),
        ("jinja", ["<a {{ a }}>", "<a {{ x }}>", "<a {{ y }}>"], None),
        (
            "jinja",
            ["<tr><td>a b", "{% if x %}<tr><td>a b{% endif %}", "<tr><td>y b"],
            Some("{% if x %}<tr><td>y b{% endif %}"),
        ),
        (
            "jinja",
            ["a b c d", "{% if x %}a b c{% endif %} d", "a {% for y %}b c d{% endfor %}"],
            None,
        ),
        (
            "php",
            ["<a b='<?= $c['d'] ?>'>e", "<a b='<?= $c['d'] ?>' x>e", "<a b='<?= $c['y'] ?>'>e"],
            Some("<a b='<?= $c['y'] ?>' x>e"),
        ),
        (
            "xml",
            ["<A><b c='1'/><d/></A>", "<A><d/><e/><b c='1'/></A>", "<A><b c='2' C='3'/><d/></A>"],
            Some("<A><d/><e/><b c='2' C='3'/></A>"),
        ),
    ] {
        let [base, ours, theirs] =
            sources.map(|source| Html::parse_with(source, syntax.parse().unwrap()));
        let merged = merge(&base, &ours, &theirs).to_version().ok();
        assert_eq!(merged.as_ref().map(Html::to_source_lossy).as_deref(), expected, "{sources:?}");
        assert!(merged.is_none_or(|merged| merged.syntax() == base.syntax()));
    }
    let class = |words: &str| {
        format!("<a class='{{% if a %}}b{{% endif %}} {words} {{% if a %}}b{{% endif %}}'>")
    };
    check_joined(&[[&class("c d"), &class("x d"), &class("c y"), &class("x y")]]);
}

fn django_merges(sources: [&str; 3]) -> [Merged; 2] {
    let [base, ours, theirs] = sources.map(|it| Html::parse_with(it, Syntax::Django));
    [merge(&base, &ours, &theirs), merge(&base, &theirs, &ours)]
}

#[test]
fn nothing_comes_under_a_condition_that_no_side_gave_it() {
    for sources in [
        [
            "{% for x in xs %}\n<h2>{{ x.a }}</h2>\n<hr>\n<p>text</p>\n{% endfor %}\n",
            "{% for item in xs %}\n<h2>{{ item.a }}</h2>\n<hr>\n<p>text</p>\n{% endfor %}\n",
            "{% for x in xs %}\n<h2>{{ x.a }}</h2>\n<hr>\n<p>text {{ x.b }}</p>\n{% endfor %}\n",
        ],
        [
            "{% for x in xs %}\n<p>Hi</p>\n{% endfor %}\n",
            "<p>Hi</p>\n",
            "{% for x in xs %}\n<p>Hi {{ loop.index }}</p>\n{% endfor %}\n",
        ],
        [
            "{% load static %}\n<img src=\"{% static \"a.png\" %}\">\n<p>x</p>\n",
            "<img src=\"/a.png\">\n<p>x</p>\n",
            "{% load static %}\n<img src=\"{% static \"a.png\" %}\">\n<p>x <img src=\"{% static \"b.png\" %}\"></p>\n",
        ],
        [
            "<input name=\"q\"{% if locked %} disabled{% endif %}>\n",
            "<input name=\"q\">\n",
            "<input name=\"q\"{% if locked %} readonly disabled{% endif %}>\n",
        ],
        [
            "<p style=\"{% if ok %}color:green;{% else %}color:red;{% endif %}\">x</p>\n",
            "<p style=\"{% if ok %}color:green;{% endif %}\">x</p>\n",
            "<p style=\"{% if ok %}color:green;{% else %}color:red; display:none;{% endif %}\">x</p>\n",
        ],
        [
            "<a {% if ok %}href=\"/x\"{% else %}class=\"off\" tabindex=\"-1\"{% endif %}>x</a>\n",
            "<a {% if ok %}href=\"/x\"{% endif %}>x</a>\n",
            "<a {% if ok %}href=\"/x\"{% else %}class=\"off\" aria-disabled=\"true\" tabindex=\"-1\"{% endif %}>x</a>\n",
        ],
        [
            "<li>Admin</li>\n{% if b %}\n<li>Billing</li>\n{% endif %}\n<li>Help</li>\n",
            "<li>Admin</li>\n<li>Help</li>\n{% if b %}\n<li>Billing</li>\n{% endif %}\n",
            "{% if staff %}\n<li>Admin</li>\n{% if b %}\n<li>Billing</li>\n{% endif %}\n{% endif %}\n<li>Help</li>\n",
        ],
        [
            "<a {% if ok %}href=\"/x\"{% else %}disabled{% endif %}>x</a>\n",
            "<a {% if not ok %}disabled{% else %}href=\"/x\"{% endif %}>x</a>\n",
            "<a {% if ok %}target=\"_blank\" href=\"/x\"{% else %}disabled{% endif %}>x</a>\n",
        ],
        [
            "{% if a %}\n<p>One</p>\n{% endif %}\n",
            "{% if a %}\n<p>One</p>\n<p>Two</p>\n{% endif %}\n",
            "{% if a %}\n{% if staff %}<p>One</p>{% endif %}\n{% endif %}\n",
        ],
        [
            "<div>\n<h2>{{ h }}</h2>\n<ul>\n{% for t in ts %}\n<li><a href=\"{{ a|default:\"b\" }}\">x</a></li>\n{% endfor %}\n</ul>\n</div>\n",
            "<div>\n<h2>{{ h }}</h2>\n{% if x %}<ul>\n{% for t in ts %}\n<li><a href=\"{{ a|default:\"b\" }}\">x</a></li>\n{% endfor %}\n</ul>{% endif %}\n</div>\n",
            "<div>\n<h2>{{ h }}</h2>\n<div class=w><ul>\n{% for t in ts %}\n{% endfor %}\n</ul></div>\n</div>\n",
        ],
        [
            "{% if a %}\n<p>A</p>\n{% else %}\n<p>B</p>\n{% endif %}\n",
            "{% if a %}\n<p>A</p>\n{% endif %}\n",
            "{% if a %}\n<p>A</p>\n{% else %}\n<p>B</p>\n<a>Log in</a>\n{% endif %}\n",
        ],
        [
            "{% if admin %}\n<p>Admin</p>\n{% elif banned %}\n<p>Banned</p>\n{% else %}\n<p>Guest</p>\n{% endif %}\n",
            "{% if admin %}\n<p>Admin</p>\n{% else %}\n<p>Guest</p>\n{% endif %}\n",
            "{% if admin %}\n<p>Admin</p>\n{% elif banned %}\n<p>Banned</p>\n<a href=/appeal>Appeal</a>\n{% else %}\n<p>Guest</p>\n{% endif %}\n",
        ],
        [
            "{% if user %}\n<a>Edit</a>\n<a>Delete</a>\n{% endif %}\n",
            "{% if user %}\n<a>Edit</a>\n{% endif %}\n<hr>\n{% if user %}\n<a>Delete</a>\n{% endif %}\n",
            "{% if user.is_staff %}\n<a>Edit</a>\n<a>Delete</a>\n{% endif %}\n",
        ],
        [
            "{% if a %}\n<p>one</p>\n{% endif %}\n{% if a %}\n<p>two</p>\n{% endif %}\n",
            "{% if a %}\n<p>one</p>\n<p>two</p>\n{% endif %}\n",
            "{% if admin %}\n<p>one</p>\n{% endif %}\n{% if a %}\n<p>two</p>\n{% endif %}\n",
        ],
        [
            "{% block a %}\n<p>x</p>\n{% endblock %}\n",
            "{% block b %}\n<p>x</p>\n{% endblock %}\n",
            "{% block a %}\n<p>x</p>\n{% endblock a %}\n",
        ],
        [
            "<p>Hello dear friend</p>\n",
            "<p>{% blocktranslate %}Hello dear friend{% endblocktranslate %}</p>\n",
            "<p>Hello <a href=\"{% url 'x' %}\">dear</a> friend</p>\n",
        ],
        [
            "<h1>Title</h1>\n<p>Body</p>\n",
            "<h1>{% block t %}Title{% endblock %}</h1>\n<p>Body</p>\n",
            "<h1>Title</h1>\n<p>{% block t %}Body{% endblock %}</p>\n",
        ],
    ] {
        for merged in django_merges(sources) {
            assert!(!merged.conflicts().is_empty(), "{}", merged.to_source());
        }
    }
}

#[test]
fn a_condition_and_the_words_next_to_it_are_changed_apart() {
    let sources =
        ["{% if a %}Yes{% endif %}", "{% if b %}Yes{% endif %}", "{% if a %}Aye{% endif %}"];
    for merged in django_merges(sources) {
        assert_eq!(merged.to_source(), "{% if b %}Aye{% endif %}");
    }
}

#[test]
fn a_block_in_a_tag_is_merged_whole() {
    for [base, ours, theirs, expected] in [
        [
            "<input a b>",
            "<input a {% if c %}b{% endif %}>",
            "<input a b d=1>",
            "<input a {% if c %}b{% endif %} d=1>",
        ],
        [
            "<input a>",
            "<input {% if c %}b{% endif %} a>",
            "<input a {% if c %}d{% endif %}>",
            "<input {% if c %}b{% endif %} a {% if c %}d{% endif %}>",
        ],
        [
            "<p class='a'>",
            "<p class='a'{% if c %} hidden{% endif %}>",
            "<p class='a b'>",
            "<p class='a b'{% if c %} hidden{% endif %}>",
        ],
    ] {
        for merged in django_merges([base, ours, theirs]) {
            assert_eq!(merged.to_source(), expected);
        }
    }
}

#[test]
fn an_addition_does_not_change_branches_when_they_are_swapped() {
    let sources = [
        "{% if a %} Hello {% else %} Bye {% endif %}",
        "{% if not a %} Bye {% else %} Hello {% endif %}",
        "{% if a %} Hello {% else %} <img> Bye {% endif %}",
    ];
    let right = "{% if not a %} <img> Bye {% else %} Hello {% endif %}";
    super::check_right_or_in_conflict(django_merges(sources), right);
}

#[test]
fn directives_keep_their_conditions_and_variables() {
    for sources in [
        [
            "<template>\n<div v-if=\"admin\">\n<p>Secret</p>\n</div>\n</template>\n",
            "<template>\n<p v-if=\"admin\">Secret</p>\n</template>\n",
            "<template>\n<div v-if=\"admin\">\n<p>Secret</p>\n<p>Key</p>\n</div>\n</template>\n",
        ],
        [
            "<template><div>\n<p v-if=\"a\">A</p>\n<p v-if=\"!a\">C</p>\n</div></template>\n",
            "<template><div>\n<p v-if=\"a\">A</p>\n<p v-if=\"b\">B</p>\n<p v-if=\"!a\">C</p>\n</div></template>\n",
            "<template><div>\n<p v-if=\"a\">A</p>\n<p v-else>C</p>\n</div></template>\n",
        ],
        [
            "<template><div>\n<p v-if=\"a\">A</p>\n<p v-if=\"!a\">C</p>\n</div></template>\n",
            "<template><div>\n<p v-if=\"a\">A</p>\n<hr>\n<p v-if=\"!a\">C</p>\n</div></template>\n",
            "<template><div>\n<p v-if=\"a\">A</p>\n<p v-else>C</p>\n</div></template>\n",
        ],
        [
            "<template>\n<div>\n<li v-for=\"x in xs\">{{ x.a }}</li>\n</div>\n</template>\n",
            "<template>\n<div>\n<li v-for=\"y in xs\">{{ y.a }}</li>\n</div>\n</template>\n",
            "<template>\n<div>\n<li v-for=\"x in xs\" :key=\"x.id\">{{ x.a }}</li>\n</div>\n</template>\n",
        ],
    ] {
        let [base, ours, theirs] = sources.map(|it| Html::parse_with(it, Syntax::Vue));
        for merged in [merge(&base, &ours, &theirs), merge(&base, &theirs, &ours)] {
            assert!(!merged.conflicts().is_empty(), "{}", merged.to_source());
        }
    }
}

#[test]
fn a_comment_is_not_put_in_another() {
    let [base, ours, theirs] = [
        "<p>A</p>\n<p>B</p>\n<p>C</p>\n",
        "{#\n<p>A</p>\n<p>B</p>\n<p>C</p>\n#}\n",
        "<p>A</p>\n<p>B</p> {# note #}\n<p>C</p>\n",
    ]
    .map(|it| Html::parse_with(it, Syntax::Jinja));
    assert!(!merge(&base, &ours, &theirs).conflicts().is_empty());
}

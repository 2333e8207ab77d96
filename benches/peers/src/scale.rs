//! Jobs on generated pages of several megabytes, where a cost that outgrows the input would show.

use coppice_html::{Edit, Html, Path, SanitizeOptions, Syntax};

use crate::corpus::Corpus;
use crate::heap::peak;
use crate::race::{Race, row};
use crate::whole_pages::built;

pub fn scale(corpus: &Corpus) {
    typing_in_a_template();
    finding_the_caret(corpus);
    removing_siblings();
    memory();
}

fn template(rows: usize) -> String {
    let row = |n| {
        format!(
            "{{% if r{n} %}}<p class=\"a {{{{ c }}}}\"><a href=\"/{n}\">{{{{ name }}}} {n}</a></p>{{% endif %}}\n"
        )
    };
    (0..rows).map(row).collect()
}

fn typing_in_a_template() {
    let source = template(3000);
    let at = source.find(" 1500<").unwrap();
    let key = |page: Html| {
        let page = page.splice_source(at..at, "x").unwrap();
        move |(): &()| page.splice_source(at..at, "y").unwrap()
    };
    Race::new(&[()])
        .add("a key in a template, read as HTML", key(Html::parse(&source)))
        .add("read as Jinja", key(Html::parse_with(&source, Syntax::Jinja)))
        .report_latency(1);
}

/// As the JavaScript package does it, in the offsets of the version's own text.
fn finding_the_caret(corpus: &Corpus) {
    let page = built(&corpus.large);
    let clean = page.sanitize(&SanitizeOptions::default());
    let edited = page.rewrite("h2", |_| Edit::add_class("a")).unwrap();
    let find = |page: Html| {
        move |(): &()| page.refresh_spans().unwrap().node_at(1000).map(|at| at.depth())
    };
    Race::new(&[()])
        .add("the node at an offset", find(page))
        .add("in an edited version", find(edited))
        .add("in a sanitized version", find(clean))
        .report_latency(1);
}

fn removing_siblings() {
    for items in [2000, 16_000] {
        let page = built(&format!("<ul>{}</ul>", "<li>item</li>\n".repeat(items)));
        let one_by_one = |(): &()| {
            page.select("li").unwrap().fold(page.clone(), |now, item| {
                let path = now.follow(&page, item.node()).unwrap().path();
                now.edit(&path, Edit::remove()).unwrap()
            })
        };
        println!(" among {items} siblings");
        Race::new(&[()]).add("following one, and removing it", one_by_one).report_latency(items);
    }
}

fn memory() {
    let cells = |n| format!("<tr><td>{n}</td><td><b>Hazel</b></td><td>in winter</td></tr>\n");
    let table = format!(
        "<!doctype html><table>\n{}</table><p>",
        String::from_iter((0..140_000).map(cells))
    );
    let json = format!(
        "<script>[{}]</script>",
        String::from_iter((0..600_000).map(|n| format!("{{\"id\": {n}}},")))
    );
    let template = template(36_000);
    let report = |name: &str, source: &str, job: &dyn Fn()| {
        row(name, format!("{:>11.1}× the input at most", peak(job) as f64 / source.len() as f64));
    };
    let written = |page: Html, css: &str, edit: Edit| {
        drop(page.rewrite(css, |_| edit.clone()).unwrap().to_source().unwrap())
    };
    let differs = |source: &str| {
        drop(
            coppice_html::diff(&built(source), &built(&source.replace("77777", "77778")))
                .to_string(),
        )
    };

    report("wrapping in a 9 MB table", &table, &|| {
        written(Html::parse_standard(&table).unwrap(), "b", Edit::wrap_markup("<i></i>"))
    });
    report("unwrapping in it", &table, &|| {
        written(Html::parse_standard(&table).unwrap(), "b", Edit::unwrap())
    });
    report("moving it", &table, &|| {
        let to_the_end = Edit::move_to(coppice_html::Place::End, Path::from([1, 1]));
        drop(built(&table).edit(&Path::from([1, 1, 0]), to_the_end).unwrap().to_source())
    });
    report("editing a 3 MB template", &template, &|| {
        written(Html::parse_with(&template, Syntax::Jinja), "a", Edit::add_class("b"))
    });
    report("a diff of the table", &table, &|| differs(&table));
    report("a diff of 9 MB of inline JSON", &json, &|| differs(&json));
}

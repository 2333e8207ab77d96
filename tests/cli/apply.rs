use crate::{Run, Site, coppice};

const RECIPE: &str = "version = 1\n\
    [[rule]]\nselect = 'a'\nadd-token = { rel = 'noopener' }\n\
    [[rule]]\nname = 'no rules'\nselect = 'hr'\nremove = true\n\
    [[rule]]\nselect = 'blink'\nunwrap = true\n";
const OLD: &str = "<p>\r\n<A rel='nofollow'>a</A>\r\n</p>\r\n<hr>\r\n";
const NEW: &str = "<p>\r\n<A rel='nofollow noopener'>a</A>\r\n</p>\r\n";

fn site() -> Site {
    Site::new(&[
        ("r.toml", RECIPE),
        ("s/a b.html", OLD),
        ("s/done.html", NEW),
        ("s/.gitignore", "built/"),
        ("s/built/c.html", OLD),
        ("s/.git/d.html", OLD),
    ])
}

#[test]
fn a_run_changes_what_git_tracks_and_ends_with_counts() {
    let site = site();
    let run = site.run("apply r.toml --in-place s");
    assert_eq!((run.code, &*run.out), (0, ""));
    assert_eq!(
        run.err,
        "note: s: passed over what git ignores (built); --no-ignore reads it\n\
         rule 1 (a): 2 matched, 1 changed in 1 file\n\
         rule 2 (no rules): 1 matched, 1 changed in 1 file\n\
         rule 3 (blink): 0 matched, so the rule did nothing\n\
         1 of 2 files changed\n"
    );
    assert_eq!(
        ["s/a b.html", "s/built/c.html", "s/.git/d.html"].map(|it| site.read(it)),
        [NEW, OLD, OLD]
    );
    assert_eq!(site.run("apply r.toml --in-place --no-ignore s").code, 0);
    assert_eq!(site.read("s/built/c.html"), NEW);
    assert_eq!(site.feed("apply r.toml", OLD).out, NEW);
}

#[test]
fn check_lists_what_would_change_and_writes_nothing() {
    let site = site();
    for (arguments, code, listed) in [
        ("apply r.toml --check s", 1, "s/a b.html\n"),
        ("apply r.toml --check s/done.html", 0, ""),
        ("apply r.toml --check s --exclude a*", 0, ""),
        ("edit hr --remove --check s --gitignore", 1, "s/a b.html\n"),
        ("apply r.toml --check s absent.html", 2, "s/a b.html\n"),
    ] {
        let run = site.run(arguments);
        assert_eq!((run.code, &*run.out), (code, listed), "{arguments}");
    }
    let run = site.run("apply r.toml --check --dry-run s");
    assert!(run.code == 1 && run.out.contains("-<hr>"), "{run:?}");
    assert_eq!(site.read("s/a b.html"), OLD);
}

#[test]
fn a_bad_recipe_touches_no_file() {
    let site = site();
    site.write("r.toml", format!("{RECIPE}remov = true\n"));
    site.run("apply r.toml --in-place s").fails(&["r.toml: line 12", "remov"]);
    site.write("r.toml", b"version = 1 # caf\xE9");
    site.run("apply r.toml --in-place s").fails(&["UTF-8"]);
    assert_eq!(site.read("s/a b.html"), OLD);
}

#[test]
fn an_edit_reaches_noscript_and_the_cells_of_a_partial() {
    let page = "<p><img><noscript><img></noscript>";
    for option in ["", "--noscript"] {
        let both = coppice(&format!("edit img --set-attr alt= {option}"), page).ok();
        assert_eq!(both, "<p><img alt=\"\"><noscript><img alt=\"\"></noscript>");
    }
    assert_eq!(coppice("edit td --add-class a", "<td>").ok(), "<td class=\"a\">");
}

#[test]
fn a_result_that_would_not_read_back_is_refused_unless_forced() {
    let page = "<table><tr><td>a</table>";
    let recipe = "version = 1\n[[rule]]\nselect = 'tr'\nset-text = 'b'";
    let site = Site::new(&[("a.html", page), ("r.toml", recipe)]);
    for command in ["edit tr --set-text b", "apply r.toml"] {
        site.run(&format!("{command} --in-place a.html")).fails(&["a.html", "--force"]);
        assert_eq!(site.read("a.html"), page);
        let forced = site.run(&format!("{command} --force a.html"));
        assert!(forced.code == 0 && forced.out.contains("<tr>b"), "{forced:?}");
    }
}

#[test]
fn a_partial_page_stays_one() {
    assert_eq!(coppice("edit p --remove", "<p>a</p>\n<h1>b</h1>\n").ok(), "<h1>b</h1>\n");
}

#[test]
fn each_action_of_a_recipe_is_a_flag() {
    let page = "<p><a class='a b' rel='me' href='/x?v=1'>1999</a></p><hr>";
    let with = |old: &str, new: &str| page.replace(old, new);
    for (flags, expected) in [
        ("--rename-class a=c␣d --remove-class b --add-class e", with("'a b'", "'c d e'")),
        ("--add-token rel=x␣y --rename-token rel=me=you", with("'me'", "'you x y'")),
        ("--remove-token class=a", with("'a b'", "'b'")),
        ("--replace-url /x?v\\=1=/y?v=2", with("/x?v=1", "/y?v=2")),
        ("--replace-in-attr href v=(\\d) w=$1$1", with("v=1", "w=11")),
        ("--replace-in-text 9+ -", with("1999", "1-")),
        ("--slug-id", with("1'>", "1' id=\"1999\">")),
        ("--rename b", with("<a", "<b").replace("</a", "</b")),
        ("--set-markup <br>", with("1999", "<br>")),
        ("--prepend <br> --append-text <br>", with("1999", "<br>1999&lt;br&gt;")),
        ("--prepend-text & --append <br>", with("1999", "&amp;1999<br>")),
        ("--before <br> --after-text x", with("<a", "<br><a").replace("</a>", "</a>x")),
        ("--before-text x --after <br>", with("<a", "x<a").replace("</a>", "</a><br>")),
        ("--wrap <i></i>", with("<a", "<i><a").replace("</a>", "</a></i>")),
        ("--replace <br>", "<p><br></p><hr>".into()),
        ("--replace-with-text <", "<p>&lt;</p><hr>".into()),
        ("--move-to before=hr", with("<p>", "<p></p>").replace("</a></p>", "</a>")),
    ] {
        assert_eq!(coppice(&format!("edit a {flags}"), page).ok(), expected, "{flags}");
    }
    assert_eq!(coppice("edit hr --remove", OLD).ok(), OLD.replace("<hr>\r\n", ""));
    assert_eq!(coppice("edit hr --remove --no-tidy", OLD).ok(), OLD.replace("<hr>", ""));
    coppice("edit a --rename-attr rel=class", page).fails(&["1:4", "another value"]);

    let help = coppice("edit --help", "").ok();
    let keys =
        include_str!("../formats/recipe-1.toml").lines().filter_map(|it| it.split_once(" = "));
    for (key, _) in keys.filter(|(key, _)| !["version", "name", "select"].contains(key)) {
        assert!(help.contains(&format!("--{key}")), "{key}");
    }
}

/// Follows the manual's page from top to bottom, as its reader would.
#[test]
fn the_migration_in_the_manual_goes_as_shown() {
    let site = Site::new(&[
        ("recipes/bootstrap-5.toml", include_str!("../../docs/recipes/bootstrap-5.toml")),
        (
            "recipes/angular-control-flow.toml",
            include_str!("../../docs/recipes/angular-control-flow.toml"),
        ),
    ]);
    let run = |line: &str| {
        let quoted = line.strip_prefix("coppice ").unwrap().split('\'').enumerate();
        let words =
            quoted.map(|(at, it)| if at % 2 == 1 { it.replace(' ', "␣") } else { it.into() });
        site.run(&words.collect::<String>())
    };
    let mut pages = 0;
    for block in include_str!("../../docs/guides/migration.md").split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("html", page) if pages == 0 => site.write("site/index.html", page),
            ("html", page) => assert_eq!(site.read("site/index.html"), page),
            ("toml", recipe) => site.write("migrate.toml", recipe),
            ("sh", line) => assert_eq!(run(line).code, 0, "{line}"),
            (_, session) => {
                for (line, shown) in session.split("$ ").filter_map(|it| it.split_once('\n')) {
                    let Run { out, err, .. } = run(line);
                    assert_eq!(out + &err, shown);
                }
            }
        }
        pages += usize::from(block.starts_with("html"));
    }
    assert_eq!(pages, 2);
}

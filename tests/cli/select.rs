use crate::{Site, coppice};

const PAGE: &str = "<a href='x&amp;\"'><b>1</b></a><a></a><script>a<b</script>";

#[test]
fn each_match_has_a_line() {
    for (arguments, expected) in [
        ("a", "<a href=\"x&amp;&quot;\"><b>1</b></a>\n<a></a>\n"),
        ("a --to text", "1\n\n"),
        ("script --to text", "a<b\n"),
        ("a --attr HREF", "x&\"\n"),
        ("a --attr href --to json", "\"x&\\\"\"\n"),
        ("a --count", "2\n"),
        ("a --count --attr href", "1\n"),
    ] {
        for parser in ["standard", "lenient"] {
            assert_eq!(
                coppice(&format!("select --parser {parser} {arguments}"), PAGE).ok(),
                expected
            );
        }
    }
}

#[test]
fn a_title_that_is_asked_for_is_in_the_markdown() {
    let run = coppice("select title,h1 --to markdown", "<title>*a*</title><h1>b</h1>");
    assert_eq!(run.ok(), "\\*a\\*\n# b\n");
}

#[test]
fn a_match_in_json_has_its_span() {
    let line = coppice("select b --to json --spans", PAGE).ok();
    let node: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert_eq!(node["span"], serde_json::json!({ "start": 18, "end": 26 }));
}

#[test]
fn only_no_match_in_any_file_is_exit_1() {
    let site = Site::new(&[("a.html", "<i></i><i></i>"), ("b.html", "")]);
    for (arguments, code, expected) in [
        ("i --count a.html b.html", 0, "a.html:2\nb.html:0\n"),
        ("i --count --to json a.html", 0, "{\"count\":2,\"file\":\"a.html\"}\n"),
        ("u a.html b.html", 1, ""),
        ("i --attr id a.html", 1, ""),
        ("u --count a.html", 1, "0\n"),
        ("u a.html absent.html", 2, ""),
    ] {
        let run = site.run(&format!("select {arguments}"));
        assert_eq!((run.code, &*run.out), (code, expected), "{arguments}");
    }
}

const LIST: &str = "<ul>\r\n<li id=1><b>Hazel, \"cob\"</b> <a>no</a> <a href='h?a&amp;b'>x</a>\r\n  \
    <li id=2>é<b>=1+2</b></ul>";

#[test]
fn fields_give_one_record_for_each_match() {
    for (arguments, expected) in [
        (
            "--field name=b --field link=a@href",
            "{\"name\":\"Hazel, \\\"cob\\\"\",\"link\":\"h?a&b\"}\n{\"name\":\"=1+2\",\"link\":\"\"}\n",
        ),
        (
            "--field name=b --field link=a@href --to csv",
            "name,link\n\"Hazel, \"\"cob\"\"\",h?a&b\n'=1+2,\n",
        ),
        ("--field b=>b --to csv --keep-formulas", "b\n\"Hazel, \"\"cob\"\"\"\n=1+2\n"),
        ("--field n=@id --field at=[href='@']@id --to CSV", "n,at\n1,\n2,\n"),
        ("--field l=a@href --to csv --base https://x.org/d/", "l\nhttps://x.org/d/h?a&b\n\"\"\n"),
        ("--attr id --to csv -n", "file,line,column,id\n<stdin>,2,1,1\n<stdin>,3,3,2\n"),
        ("--count --to csv", "count,file\n2,<stdin>\n"),
    ] {
        assert_eq!(coppice(&format!("select li {arguments}"), LIST).ok(), expected);
    }
    for (arguments, cause) in [
        ("--field b", "NAME=SELECTOR"),
        ("--field a=b@", "NAME=SELECTOR"),
        ("--field a=b:hover", "hover"),
        ("--field a=b --field a=i", "two fields"),
        ("--field a=b --to text", "--to csv"),
        ("--to csv", "--field"),
    ] {
        assert_eq!(coppice(&format!("select li {arguments}"), LIST).fails(&[cause]), "");
    }
}

#[test]
fn csv_has_one_header_in_each_output() {
    let site = Site::new(&[("a.html", "<i>1</i>"), ("b.html", "<i>2</i>")]);
    assert_eq!(site.run("select i --field n= --to csv .").ok(), "n\n1\n2\n");
    site.run("select i --field n= --to csv a.html b.html --out-dir out").ok();
    assert_eq!(site.read("out/b.csv"), "n\n2\n");
}

#[test]
fn a_table_is_a_grid_with_its_spans_filled_in() {
    for (table, expected) in [
        ("<tr><th colspan=2>a<td rowspan=9>b<tr><td>c", "a,a,b\nc,,b\n"),
        ("<tr><td rowspan=2 colspan=2>a<td>b<tr><td>c<tr>", "a,a,b\na,a,c\n,,\n"),
        ("<tr><td>a<td rowspan=2>b<tr><td colspan=3>c", "a,b,\nc,b,c\n"),
        (
            "<caption>x</caption><tfoot><tr><td>f</tfoot><tbody><tr><td rowspan=0>a<tr><td>b</tbody>\
             <thead><tr><th rowspan=2>h</thead>",
            "h,\na,\na,b\nf,\n",
        ),
        ("<form><td colspan=0>-1.5<td colspan=' 2px'>-x</form>", "-1.5,'-x,'-x\n"),
        ("<tr><td>a<br>b<table class=in><tr><td>c</table><td>@d", "\"a\nb\nc\",'@d\n"),
    ] {
        for parser in ["standard", "lenient"] {
            let arguments = format!("select table:not(.in) --to csv --parser {parser}");
            assert_eq!(coppice(&arguments, format!("<table>{table}</table>")).ok(), expected);
        }
    }
    let two = "<table><td>1</table><table><td>2</table>";
    assert_eq!(coppice("select table --to csv", two).ok(), "1\n\n2\n");
    let bomb = format!("<table><td colspan=1000 rowspan=0>x{}", "<tr>".repeat(20_000));
    assert_eq!(coppice("select table --to csv", bomb).fails(&["grid"]), "");
}

#[test]
fn only_what_would_run_as_a_formula_is_escaped() {
    use coppice_html::records::escape_formula;
    for cell in ["=1", "+a", "-1+2", "@x", " =1", "\tx", "-inf", "＝1", "-2-cmd|' /C a'!A0", "-.e"]
    {
        assert_eq!(escape_formula(cell), format!("'{cell}"));
    }
    for cell in ["", "a=1", "-", "-5", "+1,200.50", "-.5", "-2e-3", "-4%", "-$3"] {
        assert_eq!(escape_formula(cell), cell);
    }
}

#[test]
fn positions_are_those_of_an_editor() {
    let page = "\u{FEFF}<p>\r\n𝕏<a href=x>y</a><table><tr><td></table>";
    for (arguments, expected) in [
        ("a", "<stdin>:2:3: <a href=\"x\">y</a>\n"),
        ("a --attr href", "<stdin>:2:3: x\n"),
        (
            "a --attr href --to json",
            "{\"file\":\"<stdin>\",\"line\":2,\"column\":3,\"value\":\"x\"}\n",
        ),
        ("tbody --to text", "<stdin>:2:25: \n"),
        ("head", "<stdin>: <head></head>\n"),
    ] {
        assert_eq!(coppice(&format!("select --positions {arguments}"), page).ok(), expected);
    }
    let line = coppice("select a -n --to json", page).ok();
    let found: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert_eq!((&found["line"], &found["node"]["name"]), (&2.into(), &"a".into()));
}

#[test]
fn a_base_makes_urls_absolute_after_matching() {
    let page = "<base href=../i/><p><img src=a alt=b srcset='c 1x,/d 2x'><x-y icon=e></x-y>";
    assert_eq!(
        coppice("select p:has([src=a]) --base https://x.org/p/q", page).ok(),
        "<p><img src=\"https://x.org/i/a\" alt=\"b\" \
         srcset=\"https://x.org/i/c 1x,https://x.org/d 2x\"><x-y icon=\"e\"></x-y></p>\n"
    );
    assert_eq!(
        coppice("select base --attr href --base https://x.org/p/q/", page).ok(),
        "https://x.org/p/i/\n"
    );
}

#[test]
fn a_hint_names_the_option_that_finds_hidden_markup() {
    for (arguments, page, option) in [
        ("img", "<p><noscript><img src=a></noscript>", "--noscript"),
        ("tbody --parser lenient", "<table><tr><td></table>", "--parser standard"),
    ] {
        let run = coppice(&format!("select {arguments}"), page);
        assert!(run.code == 1 && run.err.contains(option), "{run:?}");
        let selector = arguments.split(' ').next().unwrap();
        assert_ne!(coppice(&format!("select {selector} {option}"), page).ok(), "");
    }
    assert!(coppice("select table>tr", "<table><tr>").err.contains("--parser lenient"));
    assert_eq!(coppice("select u", "<noscript><i>").err, "");
    // The `head` is hidden from no parser, though another would end it early.
    assert_eq!(
        coppice("select head:not(:has(link))", "<head><noscript><p></noscript><link>").err,
        ""
    );
    let site = Site::new(&[("a.html", "<td>"), ("b.html", "<table><td>1")]);
    assert_eq!(site.run("select td --to text .").ok(), "\n1\n");
}

#[test]
fn a_field_takes_a_shown_match_before_a_hidden_one() {
    let page = "<li><b hidden>key</b><p hidden><b>old</b></p><b>7</b><li><b hidden>only</b>";
    assert_eq!(coppice("select li --field t=b --to csv", page).ok(), "t\n7\nonly\n");
}

#[test]
fn the_parts_of_a_formula_do_not_join() {
    let page = "<p><math><msup><mn>10</mn><mn>3</mn></msup><mo>+</mo><mfrac><mn>1</mn><mn>2</mn></mfrac></math>";
    assert_eq!(coppice("select p --field t= --to csv", page).ok(), "t\n10^3+1/2\n");
}

#[test]
fn globs_and_git_narrow_a_folder() {
    let names = ["a.html", "blog/b.html", "blog/c.css", "blog/d.tpl", "out/e.html", ".git/f.html"];
    let site = Site::new(&[("site/.gitignore", "out/\r\n")]);
    for name in names {
        site.write(
            &format!("site/{name}"),
            format!("<i>{}</i>", &name[name.rfind('.').unwrap() - 1..][..1]),
        );
    }
    for (arguments, expected) in [
        ("site", "ab"),
        ("site --no-ignore", "fabe"),
        ("site --no-ignore --exclude blog --exclude .git/", "ae"),
        ("site --no-ignore --exclude site/blog/** --exclude ./out", "fa"),
        ("site --include blog/**", "b"),
        ("site --include *.tpl --include a.html", "ad"),
        ("site --include *.html --gitignore", "ab"),
        ("site/a.html site/blog/b.html site/out/e.html --exclude blog --gitignore", "ae"),
    ] {
        let found = site.run(&format!("select i --to text {arguments}"));
        assert_eq!((found.code, &*found.out.replace('\n', "")), (0, expected), "{arguments}");
    }
    site.run("select i site --include nothing").fails(&["globs"]);
    site.run("select i site --exclude a[").fails(&["--exclude"]);
}

#[test]
fn matches_that_nest_too_deeply_to_read_each_are_refused() {
    let page = "<div id=a>".repeat(5000) + &"<br>".repeat(20_000) + "<b>x";
    for reading in ["--field a=.absent", "--field a=", "--to text", "--to markdown"] {
        let printed = coppice(&format!("select div {reading}"), &page).fails(&["nested", ":not("]);
        assert_eq!(printed, "");
    }
    assert_eq!(coppice("select div --field a=@id", &page).ok().lines().count(), 5000);
    for selector in ["div:not(div␣div)", "div:not(:has(div))"] {
        assert_eq!(
            coppice(&format!("select {selector} --field a=b"), &page).ok(),
            "{\"a\":\"x\"}\n"
        );
    }
}

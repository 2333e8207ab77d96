//! Gzipped pages, WARC and JSON lines as input, and `--records` as output.

use std::io::Write;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use serde_json::{Value, json};

use crate::{Run, Site, coppice};

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn chunked(bytes: &[u8]) -> Vec<u8> {
    let chunk =
        |data: &[u8]| [format!("{:X};a=b\r\n", data.len()).as_bytes(), data, b"\r\n"].concat();
    bytes.chunks(11).flat_map(chunk).chain(*b"0\r\nTrailer: x\r\n\r\n").collect()
}

fn record(fields: &str, block: &[u8]) -> Vec<u8> {
    let head = format!("WARC/1.0\r\n{fields}\r\nContent-Length: {}\r\n\r\n", block.len());
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

/// The response for `http://h/{path}`. Its `fields` follow a `Content-Type` of HTML.
fn response(path: &str, fields: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!("HTTP/1.1 200 OK\r\nContent-Type: text/html{fields}\r\n\r\n");
    raw_response(path, &[head.as_bytes(), body.as_ref()].concat())
}

fn raw_response(path: &str, message: &[u8]) -> Vec<u8> {
    let fields = format!(
        "WARC-Type: response\r\nWARC-Target-URI: <http://h/{path}>\r\n\
         Content-Type: application/http;msgtype=response"
    );
    record(&fields, message)
}

fn lines(run: &Run) -> Vec<Value> {
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_way_to_store_a_body_gives_the_same_page() {
    let page = "<p>café au lait".as_bytes();
    let (mut zlib, mut raw) = (
        ZlibEncoder::new(vec![], Compression::fast()),
        DeflateEncoder::new(vec![], Compression::fast()),
    );
    zlib.write_all(page).and_then(|()| raw.write_all(page)).unwrap();
    // Each of these two is one block that is stored as it is.
    let brotli = [&[0xF0, 0x00, 0x10], page, &[0x03]].concat();
    let zstd = [&[0x28, 0xB5, 0x2F, 0xFD, 0x20, 16, 0x81, 0, 0], page].concat();
    let both = "\r\nTransfer-Encoding: chunked\r\nContent-Encoding: GZIP";
    let records = [
        response("", "", page),
        response("", "; charset=\"Latin1\"", b"<meta charset=gbk><p>caf\xE9 au lait"),
        response("", "\r\nTransfer-Encoding: chunked", chunked(page)),
        response("", both, chunked(&gzip(page))),
        response("", both, page),
        response("", "\r\nContent-Encoding: deflate", zlib.finish().unwrap()),
        response("", "\r\nContent-Encoding: deflate", raw.finish().unwrap()),
        response("", "\r\nContent-Encoding: br", brotli),
        response("", "\r\nContent-Encoding: zstd", zstd),
        raw_response(
            "",
            &[b"HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200\nbad line\n\n<html>", page].concat(),
        ),
        record("warc-type: resource\r\ncontent-type: application/xhtml+xml", page),
    ];
    let expected = "café au lait\n".repeat(records.len());
    let by_record: Vec<u8> = records.iter().flat_map(gzip).collect();
    for warc in [records.concat(), gzip(records.concat()), by_record] {
        assert_eq!(coppice("render --to text", warc).ok(), expected);
    }
}

#[test]
fn records_that_are_not_pages_are_passed_over() {
    let others = [
        record("WARC-Type: warcinfo", b"software: x"),
        record("WARC-Type: request", b"GET / HTTP/1.1\r\n\r\n"),
        record("WARC-Type: revisit", b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"),
        record("WARC-Type: response\r\nContent-Type: text/dns", b"h. IN A 192.0.2.1"),
        raw_response("a.css", b"HTTP/1.1 200 OK\r\nContent-Type: text/css\r\n\r\np{}"),
        raw_response("old", b"HTTP/1.1 301 Moved\r\nContent-Type: text/html\r\n\r\n"),
        raw_response("untyped", b"HTTP/1.1 200 OK\r\n\r\nplain"),
    ]
    .concat();
    let run = coppice("render --to text --records", [&*others, &response("a", "", "a")].concat());
    let only =
        json!({"file": "<stdin>", "record": 8, "status": 200, "url": "http://h/a", "text": "a\n"});
    assert_eq!((lines(&run), run.code), (vec![only], 0));
    assert!(coppice("render", others).err.contains("holds no HTML page"));
}

#[test]
fn each_record_brings_its_base() {
    let page = "<p>Read <a href=next>on</a> now.</p>";
    let json_lines = format!(
        "\u{FEFF}{}\r\n\n{}",
        json!({"url": "http://h/d/", "html": page}),
        json!({"html": page})
    );
    for command in ["article", "distill", "select a"] {
        let links = |input: &[u8]| {
            let out = coppice(&format!("{command} --base http://given/"), input).ok();
            out.split('"')
                .filter(|part| part.ends_with("next"))
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        assert_eq!(links(json_lines.as_bytes()), ["http://h/d/next", "http://given/next"]);
        assert_eq!(links(&response("e/f", "", page)), ["http://h/e/next"]);
    }
}

#[test]
fn article_gives_a_line_for_each_page_in_and_goes_on() {
    let page = "<meta charset=gbk><link rel=canonical href=/c><h1>Té</h1><p>It <b>regrows</b>.";
    let crawl = format!(
        "{}\n{{oops\n{}\n",
        json!({"url": "http://h/a", "html": page}),
        json!({"url": "http://h/b"})
    );
    let site = Site::new(&[("c.jsonl", &crawl), ("p.html", "<h1>P</h1><p>Q")]);
    let run = site.run("article --to json --fields title,markdown,url c.jsonl absent.html p.html");
    let found = lines(&run);
    assert_eq!((run.code, found.len()), (2, 5));
    assert_eq!(
        found[0],
        json!({"file": "c.jsonl", "record": 1, "url": "http://h/a", "canonical_url": "http://h/c",
               "title": "Té", "markdown": "It **regrows**.\n"})
    );
    assert!(found[1..4].iter().all(|line| line["error"].is_string()));
    assert_eq!([&found[2]["url"], &found[3]["file"]], ["http://h/b", "absent.html"]);
    assert_eq!(found[4], json!({"file": "p.html", "title": "P", "markdown": "Q\n", "url": null}));
}

#[test]
fn every_command_that_reads_offers_records() {
    for (arguments, key, expected) in [
        ("sanitize", "html", json!("<!DOCTYPE html><p>a\nb</p><p>c</p>")),
        ("distill --to markdown", "markdown", json!("a b\n\nc\n")),
        ("select p", "matches", json!(["<p>a\nb</p>", "<p>c</p>"])),
        ("select p --field t=", "matches", json!([{"t": "a b"}, {"t": "c"}])),
        ("select i", "matches", json!([])),
        ("select p --count", "count", json!(2)),
        ("check --to json", "diagnostics", json!([])),
    ] {
        let run = coppice(&format!("{arguments} --records"), "<!doctype html><p>a\nb<p>c");
        assert_eq!(
            lines(&run),
            [json!({"file": "<stdin>", "url": null, key: expected})],
            "{arguments}"
        );
    }
    assert_eq!(
        lines(&coppice("render --to json --records", "a"))[0]["tree"],
        lines(&coppice("render --to json", "a"))[0]
    );
}

#[test]
fn a_cut_anywhere_keeps_the_records_before_it() {
    let records = [response("1", "", "one"), response("2", "", "two, which is longer")];
    for [first, second] in [records.clone(), records.map(gzip)] {
        for kept in (1..second.len() - 14).step_by(17) {
            let run = coppice("render --to text", [&first, &second[..kept]].concat());
            assert_eq!(run.fails(&["<stdin>#2", "cut short"]), "one\n", "{kept}");
        }
    }
    let run = coppice("render --to text", "{\"html\": \"one\"}\n{\"html\": \"tw");
    assert_eq!(run.fails(&["#2", "cut short"]), "one\n");
    assert_eq!(coppice("render", &gzip("<p>text".repeat(99))[..20]).fails(&["cut short"]), "");
}

#[test]
fn a_record_past_the_limit_is_refused_and_the_rest_are_read() {
    let long = "x".repeat(100_000);
    let warc = [
        response("bomb", "\r\nContent-Encoding: gzip", gzip(&long)),
        response("long", "", &long),
        response("broken", "\r\nContent-Encoding: gzip", &gzip(&long)[..50]),
        response("fine", "", "fine"),
    ];
    let run = coppice("render --to text --max-bytes 2000", gzip(warc.concat()));
    assert_eq!(
        run.fails(&[
            "h/bomb): the page is longer",
            "h/long): the page is longer",
            "h/broken",
            "--max-bytes"
        ]),
        "fine\n"
    );
    coppice("render --max-bytes 2000", gzip(&long)).fails(&["--max-bytes"]);
}

#[test]
fn invalid_text_in_a_record_is_replaced_with_a_warning() {
    for input in [
        response("a", ";charset=utf-8", b"a\xFFb"),
        br#"{"url":"http://h/a","html":"a\ud800b"}"#.into(),
    ] {
        let run = coppice("render --to text", input);
        assert!(run.code == 0 && run.out.starts_with("a\u{FFFD}"), "{run:?}");
        assert!(run.err.starts_with("warning: http://h/a: "), "{run:?}");
    }
}

#[test]
fn binary_input_is_refused_and_odd_text_is_not() {
    let noise: Vec<u8> =
        (0..2000u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 9) as u8 | 1).collect();
    let site = Site::new(&[]);
    for (bytes, name) in [
        (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR".to_vec(), "image/png"),
        (b"%PDF-1.4\n1 0 obj".into(), "application/pdf"),
        (gzip(b"PK\x03\x04\x14\0\0\0"), "application/zip"),
        (noise, "binary data"),
        ("<p>UTF-16 unmarked".encode_utf16().flat_map(u16::to_le_bytes).collect(), "--encoding"),
    ] {
        site.write("a.html", bytes);
        assert_eq!(site.run("article a.html").fails(&["a.html", name]), "");
        assert_eq!(site.run("render --from html a.html").code, 0);
    }
    site.run("render --encoding utf-16le a.html").ok();
    for text in [
        "BMW sells cars",
        "MZ",
        "a\0b",
        "{\"a\": 1}",
        "{{ html }}",
        "{% url 'a' %}",
        "WARC/ is a format",
    ] {
        assert_eq!(coppice("render --parser lenient", text).ok(), text.replace('\0', "\u{FFFD}"));
    }
}

#[test]
fn folders_hold_crawls_for_the_commands_that_only_read() {
    let site = Site::new(&[
        ("in/a.html", "a"),
        ("in/d.jsonl", "{\"html\":\"d\"}"),
        ("in/data.jsonl", "{\"url\":\"x\"}"),
    ]);
    site.write("in/a.html.gz", gzip("a copy"));
    site.write("in/b.HTML.gz", gzip("b"));
    site.write("in/c.warc.gz", gzip([response("", "", "c1"), response("", "", "c2")].concat()));
    assert_eq!(site.run("render --to text in").ok(), "a\nb\nc1\nc2\nd\n");
    site.run("render --to text --out-dir out in").ok();
    assert_eq!(site.list("out"), ["a.txt", "b.txt", "c", "d"]);
    assert_eq!(site.read("out/c/000002.txt"), "c2\n");
    assert_eq!(site.run("diff in/a.html in/b.HTML.gz").code, 1);

    assert_eq!(site.run("edit p --remove in").ok(), "a");
    for name in ["in/b.HTML.gz", "in/c.warc.gz", "in/d.jsonl"] {
        site.run(&format!("edit p --remove --in-place {name}")).fails(&[name, "written back"]);
    }
}

#[test]
fn a_response_is_read_as_a_browser_reads_it() {
    // A frame of one block that is stored as it is.
    let frame = |data: &[u8]| {
        [&[0x28, 0xB5, 0x2F, 0xFD, 0x20, data.len() as u8, (data.len() << 3) as u8 | 1, 0, 0], data]
            .concat()
    };
    let skippable = vec![0x50, 0x2A, 0x4D, 0x18, 2, 0, 0, 0, 7, 7];
    let frames = [skippable.clone(), frame(b"<p>caf"), skippable, frame("é".as_bytes())].concat();
    let zstd = "\r\nContent-Encoding: zstd";
    // Only the response can tell that this byte is not Cyrillic.
    let latin1 = b"<meta charset=koi8-r><p>caf\xE9";
    let raw = |head: &str| raw_response("", format!("{head}\r\n\r\n<p>café</p>").as_bytes());
    for record in [
        response("", zstd, &frames),
        response("", "\r\nTransfer-Encoding: chunked", "5\n<p>ca\n3 ;a\r\nfé\n0\n\n"),
        response("", "; charset=latin1\r\nContent-Type: text/html", latin1),
        response("", "; a=\",\"; charset=latin1, */*, text/html\r\nContent-Type: wrong", latin1),
        raw("HTTP/1.1 200 OK\r\nContent-Type: text/plain, text/html"),
        raw("HTTP/1.1 200 OK\r\nContent-Type: */*"),
        raw("HTTP/1.1 200 OK\r\nContent-Type: unknown/unknown"),
        raw("\r\n\nhttp/1.1 200 OK\r\nContent-Type: text/html"),
        response("", ", application/xhtml+xml", "<html><script/><p><![CDATA[café]]></p></html>"),
    ] {
        let redirect = raw_response("", b"HTTP/1.1 302 Found\r\nLocation: /a");
        let warc = [redirect, record].concat();
        assert_eq!(coppice("render --to text", &warc).ok(), "café\n", "{}", warc.escape_ascii());
    }
    let cut_short = response("", zstd, &frames[..frames.len() - 1]);
    coppice("render", cut_short).fails(&["not valid zstd"]);
    let many =
        response("", zstd, [&[0x28, 0xB5, 0x2F, 0xFD, 0x20, 30, 0xF3, 0, 0, b'a'][..]; 5].concat());
    coppice("render --max-bytes 100", many).fails(&["limit of 100 bytes"]);
    coppice("render", raw_response("", b"HTTP/1.1 200 OK\r\nContent-Ty")).fails(&["cut short"]);

    let xhtml = response("", ", application/xhtml+xml", "<p>a<script/>b</p>");
    assert_eq!(coppice("render --to text --syntax html", xhtml).ok(), "a\n");
    let arc = "filedesc://a.arc 0.0.0.0 20080430204825 text/plain 77\n1 1 InternetArchive\n";
    for input in [arc.into(), gzip(arc)] {
        coppice("render", input).fails(&["ARC file"]);
    }
}

#[test]
fn a_query_is_in_the_encoding_of_its_page() {
    let page = b"<base href=/d/><p>Read <a href='\xE9?q=\xE9&#26085;#\xE9'>on</a> now.</p>";
    for command in ["select a --attr href", "render --to markdown", "article", "distill"] {
        let out = coppice(command, response("", "; charset=latin1", page)).ok();
        assert!(out.contains("http://h/d/%C3%A9?q=%E9%26%2326085%3B#%C3%A9"), "{command}: {out}");
    }
}

//! Pages that are not articles, and telling one kind from another.

use coppice_html::PageKind;

use crate::article::articles;
use crate::article::content::expand;

fn page(head: &str, main: &str) -> String {
    let links =
        |count| (0..count).map(|n| format!("<li><a href=/{n}>Menu {n}</a>")).collect::<String>();
    expand(&format!(
        "{head}<nav><ul>{}</ul></nav>{main}<footer><ul>{}</ul>© Notes</footer>",
        links(12),
        links(8)
    ))
}

fn thread(tag: &str, class: &str) -> String {
    let post = |n| {
        format!(
            "<{tag} class={class}><div class=meta><a class=username href=/u/{n}>user{n}</a> <time>May</time></div>\
             <div class=content><p>${n}</p></div></{tag}>"
        )
    };
    (1..=4).map(post).collect()
}

#[test]
fn every_post_of_a_thread_is_kept_and_set_apart() {
    for main in [
        format!("<h1>When to cut?</h1><div class=thread>{}</div>", thread("div", "post")),
        format!("<h1>When to cut?</h1><div>{}</div>", thread("article", "message")),
        format!("<h1>When to cut?</h1><ol class=topic>{}</ol>", thread("li", "reply")),
        format!(
            "<div id=app></div><noscript><h1>When to cut?</h1>{}</noscript>",
            thread("div", "post")
        ),
    ] {
        for source in [page("", &main), expand(&main)] {
            for article in articles(&source) {
                let markdown = article.content().to_markdown();
                let posts: Vec<&str> = markdown.split("\n---\n").collect();
                assert_eq!(posts.len(), 4, "{main}\n{markdown}");
                assert!(
                    (1..=4).all(|n| posts[n - 1].contains(&format!("Sentence {n}"))),
                    "{markdown}"
                );
                assert!(!markdown.contains("Menu"), "{markdown}");
                assert_eq!(article.kind(), PageKind::Forum, "{main}");
            }
        }
    }
}

#[test]
fn comments_do_not_make_an_article_a_thread() {
    let main = format!(
        "<article><h1>Hazel</h1><p>$5<p>$6<p>$7<p>$8<p>$9</article><div id=comments>{}</div>",
        thread("div", "comment")
    );
    for article in articles(&page("", &main)) {
        assert_eq!(article.content().to_text(), expand("$5\n$6\n$7\n$8\n$9"));
        assert_eq!(article.kind(), PageKind::Article);
        assert!(article.confidence() > 0.7, "{}", article.confidence());
    }
}

#[test]
fn a_listing_keeps_its_cards() {
    let card = |n| {
        format!(
            "<div class=card><img src=/{n}.jpg><h3><a href=/story/{n}>The story of stool number {n}</a></h3><p>${n}</p></div>"
        )
    };
    let main = format!(
        "<main><h1>Stories</h1><div class=list>{}</div></main>",
        (1..=9).map(card).collect::<String>()
    );
    for article in articles(&page("", &main)) {
        let text = article.content().to_text();
        assert!((1..=9).all(|n| text.contains(&format!("number {n}\nSentence {n}"))), "{text}");
        assert!(!text.contains("Menu"), "{text}");
    }
}

#[test]
fn a_post_has_no_holes() {
    let posts = thread("div", "post").repeat(8).replacen(
        "<p>$2</p>",
        "<p>$7</p><p><a href=/x>Next</a></p><p>$8</p>",
        1,
    );
    for article in
        articles(&page("", &format!("<h1>When to cut?</h1><div class=thread>{posts}</div>")))
    {
        let text = article.content().to_text();
        assert!(text.contains(&expand("$7\nNext\n$8")), "{text}");
    }
}

#[test]
fn a_small_page_is_what_it_declares() {
    for (markup, kind) in [
        ("", PageKind::Article),
        ("<pre>cut()</pre>", PageKind::Documentation),
        ("<meta property=og:type content=product>", PageKind::Product),
    ] {
        for article in articles(&expand(&format!("<h1>Hazel</h1><p>$1</p>{markup}"))) {
            assert_eq!(article.kind(), kind);
        }
    }
}

#[test]
fn a_notice_is_not_passed_off_as_content() {
    for main in [
        "",
        "<div id=app></div><div class=cookie-banner><p>$1</p><button>OK</button></div>",
        "<div><p>We use cookies to improve your experience of this site, and to show advertisements.</p></div>",
        "<noscript><p>You need to enable JavaScript in your browser in order to run this application.</p></noscript>",
    ] {
        for article in articles(&expand(main)) {
            assert_eq!((article.kind(), article.confidence()), (PageKind::Empty, 0.0), "{main}");
        }
    }
}

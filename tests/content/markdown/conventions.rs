//! What sites mark by convention, and the options, as rows of HTML and Markdown.

use coppice_html::MarkdownOptions;

use crate::markdown::read_back::{read, read_as_github};
use crate::markdown::spelling::check;
use crate::markdown::trees;

#[track_caller]
fn check_with(options: MarkdownOptions, rows: &[(&str, &str)]) {
    for (html, markdown) in rows {
        for tree in trees(html) {
            assert_eq!(tree.to_markdown_with(&options).trim_end(), *markdown, "{html}");
        }
    }
}

#[test]
fn a_formula_is_its_source_once() {
    let mathml = r#"<math><semantics><mn>12</mn><annotation encoding="application/x-tex">\frac12</annotation></semantics></math>"#;
    for formula in [
        mathml.to_owned(),
        format!("<span class=katex><span class=katex-mathml>{mathml}</span><span class=katex-html aria-hidden=true>21</span></span>"),
        format!("<mjx-container><mjx-math>21</mjx-math><mjx-assistive-mml>{mathml}</mjx-assistive-mml></mjx-container>"),
        r"<mjx-container><mjx-math data-latex='\frac12'>21</mjx-math></mjx-container>".into(),
        r"<span class=MathJax_Preview>½</span><span class=MathJax>21<math><mn>12</mn></math></span><script type=math/tex>\frac12</script>".into(),
        r"<span class=mwe-math-element><span style=display:none><math alttext='{\displaystyle \frac12}'></math></span><img src=a.svg></span>".into(),
        r"<span data-tex='\frac12'>21</span>".into(),
        r"<span class=ql-formula data-value='\frac12'>21</span>".into(),
        r"<span class='math inline'>\(\frac12\)</span>".into(),
        r"<img class=latex src=a.png alt='\frac12'>".into(),
    ] {
        check(&[(&format!("<p>So {formula}.</p>"), r"So $\frac12$.")]);
    }
    check(&[
        ("a<script type='math/tex; mode=display'>x % why\n+y</script>b", "a\n\n$$x +y$$\n\nb"),
        ("<math display=block alttext=x></math>", "$$x$$"),
        ("$5 <math alttext=x></math><math alttext=y></math>2", r"\$5 $x$ $y$ 2"),
        ("<table><tr><th><math alttext='|x|'></math></table>", "| $\\vert{}x\\vert{}$ |\n| --- |"),
        ("<div class=math><p>On <math alttext=x></math></p></div>", "On $x$"),
        ("<div data-math=unit1><p>Algebra</p></div>", "Algebra"),
        ("<SCRIPT TYPE=MATH/TEX>x</SCRIPT>", "$x$"),
        ("<span class=math>Algebra</span>", "Algebra"),
    ]);
}

#[test]
fn mathml_becomes_tex() {
    for (mathml, tex) in [
        ("<mfrac><mn>1</mn><mn>2</mn></mfrac>", r"\frac{1}{2}"),
        (
            "<msup><mi>x</mi><mn>10</mn></msup><mo>−</mo><msub><mi>α</mi><mi>i</mi></msub>",
            r"x^{10}-\alpha_i",
        ),
        ("<mi>sin</mi><mo>&#x2061;</mo><mi>x</mi><mo>≤</mo><mi>y</mi>", r"\sin x\le y"),
        (
            "<msqrt><mi>a</mi><mi>b</mi></msqrt><mroot><mi>a</mi><mn>3</mn></mroot>",
            r"\sqrt{ab}\sqrt[3]{a}",
        ),
        (
            "<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mover><mi>v</mi><mo>→</mo></mover>",
            r"\sum_i^n\vec{v}",
        ),
        ("<mfenced><mi>a</mi><mi>b</mi></mfenced><mtext>if 5%</mtext>", r"(a,b)\text{if 5\%}"),
        (
            "<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr><mtr><mtd><mn>3</mn></mtd></mtr></mtable>",
            r"\begin{matrix}1 & 2 \\ 3\end{matrix}",
        ),
        (
            "<mmultiscripts><mi>C</mi><mprescripts></mprescripts><mn>6</mn><mn>14</mn></mmultiscripts>",
            "{}_{6}^{14}C",
        ),
    ] {
        check(&[(&format!("<math>{mathml}</math>"), &format!("${tex}$"))]);
    }
}

#[test]
fn no_formula_or_footnote_makes_markup_in_a_reader_that_lacks_them() {
    let sources = [
        "&lt;img src=x onerror=f()>",
        r"\\&lt;img src=x>",
        "[a](javascript:f())",
        "javascript:f()",
        "`",
        "a$ &lt;img src=x> $b",
        "http://x/\\",
    ];
    for source in sources {
        let page = format!(
            "<math alttext='{source}'></math><code>&lt;img src=x></code><sup><a href=#fn1>1</a></sup>({source})\
             <sup><a href=#fn2>2</a></sup><ol><li id=fn1>{source}<li id=fn2><pre>{source}\n\n</pre></ol>"
        );
        for markdown in trees(&page).map(|page| page.to_markdown()) {
            for read in [read(&markdown), read_as_github(&markdown)] {
                let mut urls = read.walk().filter_map(|node| node.attribute("href"));
                assert!(!urls.any(|url| url.starts_with("javascript")), "{markdown}");
            }
        }
    }
}

#[test]
fn code_keeps_its_language() {
    for block in [
        "<div class='highlight-python notranslate'><div class=highlight><pre>a</pre></div></div>",
        "<div class='highlight highlight-source-python'><pre>a</pre></div>",
        "<div class='language-python highlighter-rouge'><div><pre><code>a</code></pre></div></div>",
        "<div class='mw-highlight mw-highlight-lang-python'><pre>a</pre></div>",
        "<pre class='sourceCode python'><code>a</code></pre>",
        "<pre class='brush: python; gutter: false'>a</pre>",
        "<pre><code class='hljs python'>a</code></pre>",
        "<pre><code data-lang=python>a</code></pre>",
        "<pre data-language=python>a</pre>",
        "<pre lang=python>a</pre>",
        "<pre class='sp-cm sp-python'>a</pre>",
    ] {
        check(&[(block, "```python\na\n```")]);
    }
    for block in
        ["<div class=lang-en><pre lang=en>a</pre></div>", "<pre class=highlight-line>a</pre>"]
    {
        check(&[(block, "```\na\n```")]);
    }
}

#[test]
fn line_numbers_stay_out_of_code() {
    for block in [
        "<pre><span class=linenos>1</span>a = 1\n<span class=linenos>2</span>\n<span class=linenos>3</span>2</pre>",
        "<pre class=line-numbers><code>a = 1\n\n2<span class=line-numbers-rows><span></span></span></code></pre>",
        "<pre><span class=line><span class=ln>1</span>a = 1</span><span class=line></span><span class=line>2</span></pre>",
        "<pre><span class=line>a = 1</span>\n<span class=line></span>\n<span class=line>2</span></pre>",
        "<pre><button>Copy</button><span style='user-select:none'>1</span>a = 1\n\n2</pre>",
        "<table><tr><td class=linenos><pre>1\n2\n3</pre></td>\n<td class=code><pre>a = 1\n\n2\n</pre></td></tr></table>",
        "<table><tr>\n<td data-line-number=1></td>\n<td class=blob-code>a&nbsp;= 1</td></tr>\n<tr><td></td><td>\n</td></tr><tr><td></td><td>2</td></tr></table>",
    ] {
        check(&[(block, "```\na = 1\n\n2\n```")]);
    }
}

#[test]
fn lists_keep_their_numbers_and_tasks() {
    check(&[
        ("<ol reversed><li>a<li>b<li>c</ol>", "3. a\n\n2) b\n\n1. c"),
        ("<ol start=0><li>a<li value=7>b<li>c</ol>", "0. a\n\n7) b\n8) c"),
        ("<ol type=a start=26><li>x<li><p>y</ol>", "- z. x\n\n- aa. y"),
        (
            "<ol style='list-style: upper-roman' start=4><li>x<li><pre>y</pre></ol>",
            "- IV. x\n- V.\n\n  ```\n  y\n  ```",
        ),
        ("<ol start=-1><li>a<li>b</ol>", "- -1. a\n\n0. b"),
        (
            "<ul><li><input type=checkbox checked> a<li><p><input type=checkbox>b</ul>",
            "- [x] a\n\n- [ ] b",
        ),
        ("<ul><li>[x] a <input type=checkbox></ul>", r"- \[x\] a"),
    ]);
}

#[test]
fn footnotes() {
    check(&[
        (
            "<p>a<sup><a href=#fn1 id=r>1</a></sup>: b<a href=#n2 role=doc-noteref><sup>[2]</sup></a></p>\
             <ol><li id=fn1><p>One. <a href=#r>↩</a><p>More.<li id=n2>Two.<li>Uncited.</ol>",
            "a[^1]\\: b[^2]\n\n[^1]: One.\n\n    More.\n\n[^2]: Two.\n\n3. Uncited.",
        ),
        (
            "a<a class=footnote-reference href=#id2>[1]</a><aside class=footnote id=id2><span class=label>[<a href=#id1>1</a>]</span><p>One.</p></aside>",
            "a[^1]\n\n[^1]: One.",
        ),
        ("a<sup><a href=#gone>1</a></sup>", "a<sup>[1](#gone)</sup>"),
        ("<a href=#fn1>see</a><ol><li id=fn1>One.</ol>", "[see](#fn1)\n\n1. One."),
    ]);
}

#[test]
fn readings_embeds_and_table_rows() {
    check(&[
        ("<ruby>漢<rt>kan</rt>字<rp>（</rp><rt>ji</rt><rp>）</rp></ruby>", "漢(kan)字(ji)"),
        ("<iframe src=/film title='A film'></iframe>", "[A film](/film)"),
        ("<video><source src=a.mp4>No video.</video>", "[a.mp4](a.mp4)"),
        ("<iframe src='javascript:f()'></iframe><iframe src=/count width=0></iframe>", ""),
        (
            "<table><tr><td><b>a</b><td><tr><td>b<td>c</table>",
            "| **a** | |\n| --- | --- |\n| b | c |",
        ),
        (
            "<table><tr><td><b>a</b><td>b<tr><td>c</table>",
            "| | |\n| --- | --- |\n| **a** | b |\n| c |",
        ),
        (
            "<table><tfoot><tr><td>sum</td></tr></tfoot><tr><th>a<tr><td>b</table>",
            "| a |\n| --- |\n| b |\n| sum |",
        ),
        ("<table><tfoot><tr><td>sum</table>", "| |\n| --- |\n| sum |"),
        (
            "<table><tr><td>a</tr><thead><tr><th>b</thead><tr><td>c</table>",
            "| b |\n| --- |\n| a |\n| c |",
        ),
        ("<table><tr><td>a</tr><thead></thead><tr><td>c</table>", "| |\n| --- |\n| a |\n| c |"),
    ]);
}

#[test]
fn options() {
    let default = MarkdownOptions::default;
    check_with(
        default().base("https://example.org/a/b").unwrap(),
        &[
            (
                "<a href='c d'>x</a><img src=//example.com/i>",
                "[x](https://example.org/a/c%20d)![](https://example.com/i)",
            ),
            ("<base href=/z/><a href=c>x</a>", "[x](https://example.org/z/c)"),
            ("<a href='javascript:f()'>x</a>", "x"),
        ],
    );
    check_with(default().base("file:///a").unwrap(), &[("<a href=b>x</a>", "x")]);
    check_with(
        default().hidden(false),
        &[(
            "a<p hidden>b</p><i aria-hidden=true>c</i><b style='display: none'>d</b><dialog>e</dialog>",
            "a",
        )],
    );
    let linked = "<a href=u>a <img src=i alt=b></a>";
    check_with(default().links(false), &[(linked, "a ![b](i)")]);
    check_with(default().images(false), &[(linked, "[a](u)")]);
    check_with(
        default().tex_in_text(true),
        &[
            (r"So $a_1 * b$ and \(\{x\}\), *c*", r"So $a_1 * b$ and $\{x\}$, \*c\*"),
            (r"a \[x_1\] b $$y$$", "a\n\n$$x_1$$\n\nb\n\n$$y$$"),
            ("$5 or *$6, <code>$a$</code>", r"$5 or \*$6, `$a$`"),
        ],
    );
}

#[test]
fn an_image_has_its_real_address() {
    for image in [
        "<img alt=Oak srcset='small.jpg 1x, oak.jpg 2x, odd.jpg 3x (a, b)'>",
        "<img alt=Oak src='data:image/gif;base64,AAAA' data-src=oak.jpg>",
        "<img alt=Oak src=spacer.gif data-srcset='oak.jpg 800w'>",
        "<picture><source srcset=oak.jpg><img alt=Oak></picture>",
        "<picture><source srcset=oak.avif><img alt=Oak src=oak.jpg data-lazy=true></picture>",
    ] {
        check(&[(image, "![Oak](oak.jpg)")]);
    }
}

#[test]
fn a_style_keeps_lines() {
    check(&[
        (
            "<div style=white-space:pre-wrap>a\n<b>b\n\nc</b></div>d\ne",
            "a\\\n**b**\n\n**c**\n\nd e",
        ),
        ("<p style='WHITE-SPACE: pre-line'>a\nb<span style=white-space:normal>\nc", "a\\\nb c"),
        ("<h1 style='white-space:pre;white-space:-moz-pre-wrap'>a\nb</h1>", "# a<br>b"),
        (
            "<div style=font-family:monospace;white-space:pre><div>if a:</div><br><div>  b</div></div>",
            "```\nif a:\n\n  b\n```",
        ),
    ]);
}

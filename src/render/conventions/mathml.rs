//! Translating presentation MathML to TeX, for formulas whose source the page does not keep.

use super::raw_text;
use crate::syntax::collapse_space;
use crate::tree::Node;

/// Work still to do. It is kept on a stack, so that any depth is reached.
#[derive(Clone, Copy)]
enum PendingTex<'a> {
    Node(&'a Node),
    /// TeX to write as it is.
    Tex(&'static str),
    /// Characters from the page, to be escaped.
    Text(&'a str),
}
use PendingTex::{Tex, Text};

/// `math` as TeX, without delimiters. An unknown element gives its content.
pub(super) fn to_tex(math: &Node) -> String {
    let mut tex = String::new();
    let mut pending = vec![PendingTex::Node(math)];
    while let Some(step) = pending.pop() {
        match step {
            Tex(piece) => push(&mut tex, piece),
            Text(text) => push_text(&mut tex, text.trim()),
            PendingTex::Node(node) if is_token(node) => push_token(&mut tex, node),
            PendingTex::Node(node) => pending.extend(expand(node).into_iter().rev()),
        }
    }
    tex
}

fn name(node: &Node) -> &str {
    node.name().map_or("", |name| name.rsplit(':').next().unwrap_or(name))
}

fn is_token(node: &Node) -> bool {
    matches!(name(node), "mi" | "mn" | "mo" | "ms" | "mtext")
}

/// What `node` is written as, in order.
fn expand<'a>(node: &'a Node) -> Vec<PendingTex<'a>> {
    let children: Vec<&Node> = node.children().iter().filter(|child| child.is_element()).collect();
    let joined = |open, separator, close| {
        let each = children.iter().flat_map(|child| [separator, PendingTex::Node(child)]).skip(1);
        [open].into_iter().chain(each).chain([close]).collect::<Vec<_>>()
    };
    let fill = |template: &'static str| fill(template, &children);
    let is_unbarred = || node.attribute("linethickness").is_some_and(|size| is_zero(size.trim()));
    match (name(node), children.len()) {
        ("annotation" | "annotation-xml" | "mphantom" | "script" | "style", _) => Vec::new(),
        ("semantics" | "maction", 1..) => fill("#0"),
        ("mfrac", 2) if is_unbarred() => fill("{#0\\atop #1}"),
        ("mfrac", 2) => fill("\\frac{#0}{#1}"),
        ("mroot", 2) => fill("\\sqrt[#1]{#0}"),
        ("msqrt", _) => joined(Tex("\\sqrt{"), Tex(""), Tex("}")),
        ("menclose", _) => joined(Tex(enclosure(node)), Tex(""), Tex("}")),
        ("msub", 2) => fill("@0_@1"),
        ("msup", 2) => fill("@0^@1"),
        ("msubsup", 3) => fill("@0_@1^@2"),
        ("munder", 2) if takes_limits(children[0]) => fill("#0_@1"),
        ("mover", 2) if takes_limits(children[0]) => fill("#0^@1"),
        ("munderover", 3) if takes_limits(children[0]) => fill("#0_@1^@2"),
        ("munder", 2) => fill(accent(children[1], UNDER_ACCENTS).unwrap_or("\\underset{#1}{#0}")),
        ("mover", 2) => fill(accent(children[1], OVER_ACCENTS).unwrap_or("\\overset{#1}{#0}")),
        ("munderover", 3) => fill("\\overset{#2}{\\underset{#1}{#0}}"),
        ("mmultiscripts", 1..) => multiscripts(&children),
        ("mtable", _) => joined(Tex("\\begin{matrix}"), Tex(" \\\\ "), Tex("\\end{matrix}")),
        ("mtr" | "mlabeledtr", _) => joined(Tex(""), Tex(" & "), Tex("")),
        ("mfenced", _) => {
            let part = |name, usual| Text(node.attribute(name).unwrap_or(usual));
            let separator = node.attribute("separators").unwrap_or(",").trim();
            let first = separator.chars().next().map_or(0, char::len_utf8);
            joined(part("open", "("), Text(&separator[..first]), part("close", ")"))
        }
        // The lenient parser may leave what follows `<mspace/>` inside it.
        ("mspace", _) => joined(Tex("\\,"), Tex(""), Tex("")),
        _ => {
            let step = |child: &'a Node| child.as_text().map_or(PendingTex::Node(child), Text);
            node.children().iter().map(step).collect()
        }
    }
}

/// `template` with child `n` for each `#n`, and for each `@n` in braces unless it is one character.
fn fill<'a>(template: &'static str, children: &[&'a Node]) -> Vec<PendingTex<'a>> {
    let (mut steps, mut rest) = (Vec::new(), template);
    while let Some(at) = rest.find(['#', '@']) {
        let child = children[usize::from(rest.as_bytes()[at + 1] - b'0')];
        let is_base = rest.len() == template.len();
        let is_single = is_token(child) && (is_base || token_text(child).chars().count() == 1);
        let braces = if rest[at..].starts_with('@') && !is_single { ["{", "}"] } else { [""; 2] };
        steps.extend([Tex(&rest[..at]), Tex(braces[0]), PendingTex::Node(child), Tex(braces[1])]);
        rest = &rest[at + 2..];
    }
    steps.push(Tex(rest));
    steps
}

/// A base with pairs of scripts after it and, past `mprescripts`, before it.
fn multiscripts<'a>(children: &[&'a Node]) -> Vec<PendingTex<'a>> {
    let mut halves = children[1..].splitn(2, |child| name(child) == "mprescripts");
    let mut scripts = || {
        let pairs = halves.next().unwrap_or_default().chunks(2);
        let pair = |pair| fill(["{}_{#0}", "{}_{#0}^{#1}"][<[_]>::len(pair) - 1], pair);
        pairs.flat_map(pair).collect::<Vec<_>>()
    };
    let (after, before) = (scripts(), scripts());
    [before, vec![PendingTex::Node(children[0])], after].concat()
}

fn is_zero(size: &str) -> bool {
    size.trim_end_matches(|c: char| c.is_ascii_alphabetic()).parse() == Ok(0.0f32)
}

fn enclosure(node: &Node) -> &'static str {
    match node.attribute("notation").unwrap_or_default() {
        "radical" => "\\sqrt{",
        "top" => "\\overline{",
        "bottom" => "\\underline{",
        notation if notation.contains("strike") => "\\cancel{",
        _ => "\\boxed{",
    }
}

fn token_text(node: &Node) -> String {
    if is_token(node) { collapse_space(&raw_text(node)) } else { String::new() }
}

fn takes_limits(base: &Node) -> bool {
    let text = token_text(base);
    text.starts_with(['∑', '∏', '∐', '∫', '∬', '∮', '⋃', '⋂']) || FUNCTIONS.contains(&&*text)
}

#[rustfmt::skip]
const OVER_ACCENTS: &[(&str, &str)] = &[
    ("^ˆ\u{302}", "\\hat{#0}"), ("~˜\u{303}", "\\tilde{#0}"), ("¯‾―_\u{304}\u{305}", "\\overline{#0}"),
    ("→\u{20D7}", "\\vec{#0}"), (".˙\u{307}", "\\dot{#0}"), ("¨\u{308}", "\\ddot{#0}"),
    ("⏞", "\\overbrace{#0}"),
];
const UNDER_ACCENTS: &[(&str, &str)] =
    &[("_¯‾―\u{332}", "\\underline{#0}"), ("⏟", "\\underbrace{#0}")];

fn accent(mark: &Node, accents: &[(&str, &'static str)]) -> Option<&'static str> {
    let mark: char = token_text(mark).parse().ok()?;
    accents.iter().find(|(marks, _)| marks.contains(mark)).map(|(_, template)| *template)
}

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "arccos", "arcsin", "arctan", "arg", "cos", "cosh", "cot", "csc", "deg", "det", "dim", "exp",
    "gcd", "inf", "ker", "lim", "ln", "log", "max", "min", "sec", "sin", "sinh", "sup", "tan", "tanh",
];

fn push_token(tex: &mut String, token: &Node) {
    let text = token_text(token);
    let command = match (name(token), token.attribute("mathvariant")) {
        ("mtext" | "ms", _) if !text.is_empty() => {
            // Spaces at the ends part the words from the symbols around them.
            let text = crate::syntax::collapse_runs(&raw_text(token)).into_owned();
            push(tex, "\\text{");
            for c in text.chars() {
                match c {
                    '\\' => tex.push_str("\\textbackslash{}"),
                    '{' | '}' | '$' | '%' | '#' | '&' | '_' => tex.extend(['\\', c]),
                    _ => tex.push(c),
                }
            }
            return tex.push('}');
        }
        _ if FUNCTIONS.contains(&&*text) => return push(tex, &format!("\\{text}")),
        (_, Some("bold")) => "\\mathbf{",
        (_, Some("double-struck")) => "\\mathbb{",
        (_, Some("script")) => "\\mathcal{",
        (_, Some("fraktur")) => "\\mathfrak{",
        ("mi", _) if text.chars().nth(1).is_some() => "\\mathrm{",
        _ => return push_text(tex, &text),
    };
    push(tex, command);
    push_text(tex, &text);
    tex.push('}');
}

fn push_text(tex: &mut String, text: &str) {
    for c in text.chars() {
        match (
            c,
            SYMBOLS.split(' ').find_map(|entry| entry.strip_prefix(c).filter(|_| !c.is_ascii())),
        ) {
            (_, Some(spelling)) => push(tex, spelling),
            ('{' | '}' | '$' | '%' | '#' | '&' | '_', _) => tex.extend(['\\', c]),
            ('\\', _) => push(tex, "\\backslash"),
            ('^', _) => push(tex, "\\wedge"),
            ('~', _) => push(tex, "\\sim"),
            // Invisible operators, such as the one that applies a function.
            ('\u{2061}'..='\u{2064}' | '\u{200B}', _) => {}
            _ => push(tex, c.encode_utf8(&mut [0; 4])),
        }
    }
}

/// Appends `piece`, with a space if it would lengthen the name of a command.
fn push(tex: &mut String, piece: &str) {
    if piece.starts_with(char::is_alphabetic) {
        // No command here has a longer name, and the bound keeps this linear.
        let letters = tex.bytes().rev().take(20).take_while(u8::is_ascii_alphabetic).count();
        if letters > 0 && tex[..tex.len() - letters].ends_with('\\') {
            tex.push(' ');
        }
    }
    tex.push_str(piece);
}

/// Each entry is a character followed by its TeX.
const SYMBOLS: &str = concat!(
    r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa ",
    r"λ\lambda μ\mu ν\nu ξ\xi π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ",
    r"ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega ",
    r"−- ′' ±\pm ∓\mp ×\times ÷\div ⋅\cdot ·\cdot ∗\ast ∘\circ ⊕\oplus ⊗\otimes ≤\le ≥\ge ≠\ne ",
    r"≈\approx ≡\equiv ∼\sim ≅\cong ∝\propto ≪\ll ≫\gg ∈\in ∉\notin ⊂\subset ⊆\subseteq ",
    r"⊃\supset ⊇\supseteq ∪\cup ∩\cap ∖\setminus ∅\emptyset ∀\forall ∃\exists ¬\neg ∧\land ",
    r"∨\lor →\to ←\leftarrow ↔\leftrightarrow ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ",
    r"↦\mapsto ∞\infty ∂\partial ∇\nabla ∑\sum ∏\prod ∐\coprod ∫\int ∬\iint ∮\oint ⋃\bigcup ",
    r"⋂\bigcap …\ldots ⋯\cdots ⋮\vdots ⋱\ddots ⟨\langle ⟩\rangle ⌊\lfloor ⌋\rfloor ⌈\lceil ",
    r"⌉\rceil ∣\mid ‖\Vert ∥\parallel ⊥\perp ∠\angle ℏ\hbar ℓ\ell ℝ\mathbb{R} ℕ\mathbb{N} ",
    r"ℤ\mathbb{Z} ℚ\mathbb{Q} ℂ\mathbb{C}",
);

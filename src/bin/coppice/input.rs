//! The options under "Input" in every command's help, and the reading and parsing that they govern.

use std::fs::File;
use std::io::{self, Read};

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use coppice_html::crawl::{Crawl, CrawlError, CrawlOptions, Format, Origin, Record};
use coppice_html::encoding::{DecodeOptions, Decoded, EncodingError};
use coppice_html::standard::{self, Budget, Budgets, ParseOptions, ScriptingMode, StandardError};
use coppice_html::{Html, Syntax};

use crate::files::{Input, is_json_lines_name};
use crate::page::Page;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// Which parser builds the tree [default: standard]
    #[arg(long, value_enum, ignore_case = true)]
    pub parser: Option<Parser>,

    /// Read templates or XML, with the lenient parser, and leave their code as it is
    #[arg(long, value_parser = syntax(), ignore_case = true)]
    pub syntax: Option<Syntax>,

    /// Parse as a browser without scripts does, so that `noscript` holds elements and not text
    #[arg(long)]
    noscript: bool,

    /// The encoding of input that has no byte order mark [default: the declared one, or a guess]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<DecodeOptions>,

    /// What each input holds, inside any gzip [default: what its first bytes show]
    #[arg(long, value_enum, value_name = "FORMAT", ignore_case = true, hide_short_help = true)]
    from: Option<InputFormat>,

    /// Refuse any page longer than this, once it is inflated
    #[arg(long, value_name = "N", default_value_t = 256 << 20)]
    max_bytes: u64,

    /// Refuse a standard tree of more levels than this
    #[arg(long, value_name = "N", default_value_t = usual_limit(Budget::Depth))]
    #[arg(hide_short_help = true)]
    max_depth: u64,

    /// Refuse a standard tree that is more than this many times the size of its source
    #[arg(long, value_name = "N", default_value_t = usual_limit(Budget::Expansion))]
    #[arg(hide_short_help = true)]
    max_expansion: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Parser {
    /// Build the tree that a browser builds
    Standard,
    /// Keep to the markup as written, and add nothing
    Lenient,
}

/// What `--from` can name.
#[derive(Clone, Copy, ValueEnum)]
enum InputFormat {
    /// One page, whatever it looks like
    Html,
    /// A web archive
    Warc,
    /// One JSON object on each line, with `html` and `url`
    Jsonl,
}

impl InputOptions {
    /// Opens an input, and finds out whether it holds one page or a crawl.
    pub fn open(&self, input: &Input) -> Result<Crawl<'static>> {
        match input.path() {
            None => self.sniff(input, io::stdin()),
            Some(path) => self.sniff(input, File::open(path)?),
        }
    }

    /// Reads and decodes an input of one page.
    pub fn read(&self, input: Input) -> Result<Page> {
        only_page(self.open(&input)?, input)
    }

    fn sniff<'a>(&self, input: &Input, reader: impl Read + Send + 'a) -> Result<Crawl<'a>> {
        let format = match self.from {
            Some(InputFormat::Html) => Some(Format::Html),
            Some(InputFormat::Warc) => Some(Format::Warc),
            Some(InputFormat::Jsonl) => Some(Format::JsonLines),
            None => input.path().is_some_and(is_json_lines_name).then_some(Format::JsonLines),
        };
        let decoding = self.encoding.clone().unwrap_or_default();
        let options = CrawlOptions::default().max_bytes(self.max_bytes).decoding(decoding);
        let options = format.into_iter().fold(options, CrawlOptions::format);
        Crawl::new(reader, &options).map_err(|error| with_option(error, true))
    }

    /// Decodes a page whose bytes are at hand.
    pub fn decode(&self, input: Input, bytes: &[u8]) -> Result<Page> {
        only_page(self.sniff(&input, bytes)?, input)
    }

    /// The syntax in which to edit `input`. Unless an option says how to parse, its extension decides.
    pub fn syntax_for_editing(&self, input: &Input) -> Option<Syntax> {
        self.syntax.or_else(|| Syntax::for_path(input.path().filter(|_| self.parser.is_none())?))
    }

    pub fn parse(&self, text: &str) -> Result<Html> {
        self.parse_with(text, self.syntax)
    }

    pub fn parse_with(&self, text: &str, syntax: Option<Syntax>) -> Result<Html> {
        if let Some(syntax) = syntax {
            ensure!(
                self.parser != Some(Parser::Standard),
                "--syntax is a setting of the lenient parser; leave out --parser standard"
            );
            return Ok(Html::parse_with(text, syntax));
        } else if self.parser == Some(Parser::Lenient) {
            return Ok(Html::parse(text));
        }
        // The bytes have been counted, and their text may be longer.
        let budgets =
            Budgets::default().max_depth(self.max_depth).max_expansion(self.max_expansion);
        let scripting = if self.noscript { ScriptingMode::Disabled } else { ScriptingMode::Inert };
        let options = ParseOptions::untrusted().budgets(budgets).scripting_mode(scripting);
        Ok(standard::parse(text, &options).map_err(with_remedy)?.into_html())
    }
}

/// Inflates and decodes one page of an input.
pub fn decode_record(record: Record<'_>) -> (Origin, Result<Decoded>) {
    let (origin, source) = record.decode();
    let source = source.map_err(|error| with_option(error, origin.number().is_none()));
    (origin, source)
}

fn only_page(mut crawl: Crawl<'_>, input: Input) -> Result<Page> {
    let record = (crawl.format() == Format::Html).then(|| crawl.next()).flatten();
    let (origin, source) = decode_record(record.context("it is a crawl, and one page is needed")?);
    Ok(Page { input, origin, is_gzipped: crawl.is_gzipped(), source: source? })
}

fn with_option(error: CrawlError, is_whole_input: bool) -> anyhow::Error {
    match error {
        CrawlError::TooLong { .. } => anyhow!("{error}; raise it with --max-bytes"),
        CrawlError::Binary { media_type: None, .. } if is_whole_input => {
            anyhow!("{error}; name its encoding with --encoding, or pass --from html")
        }
        _ => error.into(),
    }
}

fn with_remedy(error: StandardError) -> anyhow::Error {
    let StandardError::BudgetExceeded { budget, .. } = error else { return error.into() };
    match budget {
        Budget::Depth => anyhow!("{error}; raise it with --max-depth"),
        Budget::Expansion => anyhow!("{error}; raise it with --max-expansion"),
        _ => anyhow!("{error}; only --parser lenient reads more"),
    }
}

fn usual_limit(budget: Budget) -> u64 {
    Budgets::untrusted().limit(budget).unwrap_or(u64::MAX)
}

fn syntax() -> impl TypedValueParser<Value = Syntax> {
    let value = |syntax: &Syntax| PossibleValue::new(syntax.name()).aliases(syntax.aliases());
    PossibleValuesParser::new(Syntax::NAMED.iter().map(value))
        .try_map(|name| name.parse::<Syntax>())
}

fn encoding(label: &str) -> Result<DecodeOptions, EncodingError> {
    DecodeOptions::default().encoding(label)
}

//! The options under "Input" in every command's help, and the reading and parsing that they govern.

use std::fs::File;
use std::io::{self, Read};

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use coppice_html::crawl::{Crawl, CrawlError, CrawlOptions, Format, Origin, Record};
use coppice_html::encoding::{DecodeOptions, Decoded, EncodingError};
use coppice_html::files::folder::{Kinds, is_json_lines_name};
use coppice_html::files::{LoadError, Parser};
use coppice_html::standard::{Budget, Budgets, StandardError};
use coppice_html::{Html, LoadOptions, Recipe, Syntax};

use crate::files::Input;
use crate::page::Page;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// Which parser builds the tree [default: by each file's extension, or else standard]
    #[arg(long, value_parser = parser(), ignore_case = true)]
    pub parser: Option<Parser>,

    /// Read templates or XML and leave their code as it is, or plain HTML that has none [default: by extension]
    #[arg(long, value_parser = syntax(), ignore_case = true)]
    syntax: Option<String>,

    /// Read each page as the content of this element, such as body or tr [default: what a partial needs]
    #[arg(long, value_name = "ELEMENT")]
    context: Option<String>,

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

    /// The library's options for a page that has no name.
    pub fn load_options(&self) -> Result<LoadOptions> {
        let budgets =
            Budgets::default().max_depth(self.max_depth).max_expansion(self.max_expansion);
        let options = LoadOptions::default().budgets(budgets).noscript(self.noscript);
        let options = self.parser.into_iter().fold(options, LoadOptions::parser);
        let options = self.context.as_deref().into_iter().fold(options, LoadOptions::context);
        let options =
            self.syntax.as_deref().into_iter().try_fold(options, LoadOptions::syntax_named)?;
        options.check()?;
        Ok(options)
    }

    /// Those for `page`, whose file's name counts unless that file is a crawl.
    pub fn load_options_for(&self, page: &Page) -> Result<LoadOptions> {
        let name = page.input.path().filter(|_| !page.is_from_crawl());
        Ok(name.into_iter().fold(self.load_options()?, LoadOptions::name))
    }

    /// The kinds of file in a folder that these options can read.
    pub fn kinds(&self) -> Result<Kinds> {
        let is_open = self.parser.is_none() && self.syntax.is_none() && self.context.is_none();
        let otherwise = if is_open { Kinds::Templates } else { Kinds::Html };
        Ok(self.load_options()?.chosen_syntax().map_or(otherwise, Kinds::Of))
    }

    /// The options, if they choose a parser or a context, and so say more than a page's dialect does.
    pub fn explicit_reading(&self) -> Result<Option<LoadOptions>> {
        (self.parser.is_some() || self.context.is_some()).then(|| self.load_options()).transpose()
    }

    pub fn names_syntax(&self) -> bool {
        self.syntax.is_some()
    }

    pub fn parse(&self, page: &Page) -> Result<Html> {
        Html::load_decoded(&page.source, &self.load_options_for(page)?).map_err(with_remedy)
    }

    /// [`InputOptions::parse`], in any syntax that `recipe` names for the page's file.
    pub fn parse_for(&self, page: &Page, recipe: &Recipe) -> Result<Html> {
        let path = page.input.path().filter(|_| !page.is_from_crawl());
        let options = self.load_options_for(page)?;
        let options = path.into_iter().fold(options, |it, path| recipe.load_options(path, it));
        Html::load_decoded(&page.source, &options).map_err(with_remedy)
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

pub fn with_remedy(error: LoadError) -> anyhow::Error {
    let LoadError::Limit(StandardError::BudgetExceeded { budget, .. }) = error else {
        return error.into();
    };
    match budget {
        Budget::Depth => anyhow!("{error}; raise it with --max-depth"),
        Budget::Expansion => anyhow!("{error}; raise it with --max-expansion"),
        _ => anyhow!("{error}; only --parser lenient reads more"),
    }
}

fn usual_limit(budget: Budget) -> u64 {
    Budgets::untrusted().limit(budget).unwrap_or(u64::MAX)
}

fn parser() -> impl TypedValueParser<Value = Parser> {
    let standard = PossibleValue::new("standard").help("Build the document that a browser builds");
    let lenient =
        PossibleValue::new("lenient").help("Keep to the markup as written, and add nothing");
    PossibleValuesParser::new([standard, lenient]).try_map(|name| name.parse::<Parser>())
}

fn syntax() -> PossibleValuesParser {
    let value = |syntax: &Syntax| PossibleValue::new(syntax.name()).aliases(syntax.aliases());
    PossibleValuesParser::new(Syntax::NAMED.iter().map(value).chain([PossibleValue::new("html")]))
}

fn encoding(label: &str) -> Result<DecodeOptions, EncodingError> {
    DecodeOptions::default().encoding(label)
}

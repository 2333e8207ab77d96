//! The labelled pages, and their split by site.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::read_to_string;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use coppice_html::{Html, PageKind};
use flate2::read::GzDecoder;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Page {
    #[serde(skip)]
    pub path: PathBuf,
    pub url: String,
    pub kind: PageKind,
    pub title: Option<String>,
    pub author: Option<String>,
    pub date: Option<String>,
    pub text: String,
}

/// The held-out pages of `folder`, or the others.
pub fn load(folder: &Path, held_out: bool) -> Result<Vec<Page>> {
    let labels: BTreeMap<String, Page> =
        serde_json::from_str(&unzip(&folder.join("truth.json.gz"))?)?;
    let pages = labels.into_iter().map(|(name, page)| Page { path: folder.join(name), ..page });
    Ok(pages.filter(|page| page.site_hash().is_multiple_of(4) == held_out).collect())
}

impl Page {
    pub fn parse(&self) -> Result<Html> {
        Ok(Html::parse_standard(unzip(&self.path)?)?)
    }

    /// A hash of the site's name without its subdomain or country: `example` for `a.example.co.uk`.
    pub fn site_hash(&self) -> u32 {
        let url = url::Url::parse(&self.url).ok();
        let host = url.as_ref().and_then(url::Url::host_str).unwrap_or_default();
        let name = match host.rsplit('.').collect::<Vec<_>>()[..] {
            [country, "ac" | "co" | "com" | "edu" | "gov" | "net" | "org", name, ..]
                if country.len() == 2 =>
            {
                name
            }
            [_, name, ..] => name,
            _ => host,
        };
        // FNV-1a, whose low bits mix poorly.
        name.bytes().fold(2_166_136_261, |hash: u32, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(16_777_619)
        }) >> 8
    }
}

fn unzip(path: &Path) -> Result<String> {
    File::open(path)
        .and_then(|file| read_to_string(GzDecoder::new(file)))
        .with_context(|| path.display().to_string())
}

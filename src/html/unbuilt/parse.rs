//! The parse that a page's unbuilt versions share, in whichever of its stages it has reached.

use std::sync::{Mutex, MutexGuard, OnceLock};

use super::lock;
use super::nodes::Loan;
use crate::html::handle::Built;
use crate::parse::drafts::Drafted;
use crate::parse::lenient;
use crate::syntax::Syntax;
use crate::tree::{Buffer, Dialect};

pub(super) struct Parse {
    stage: Mutex<Stage>,
    built: OnceLock<Built>,
    pub(super) source: Buffer,
    pub(super) dialect: Dialect,
    pub(super) syntax: Option<Syntax>,
    /// These two are those of the [`Drafted`], for versions that are written after it has gone.
    copied_tags: Vec<usize>,
    pub(super) compares_formatting: bool,
    /// The first thing in the source that looks like template code.
    pub(super) first_code: OnceLock<Option<(Syntax, String)>>,
}

pub(super) enum Stage {
    /// The lenient parser cannot fail, so it waits to learn whether drafts or nodes are wanted.
    Unread {
        skips_mark: bool,
    },
    /// With the node that a handler was given last, unless that has been settled.
    Drafted(Box<Drafted>, Option<Loan>),
    Built,
}

impl Stage {
    pub(super) fn drafted(&self) -> Option<&Drafted> {
        if let Stage::Drafted(drafted, _) = self { Some(drafted) } else { None }
    }
}

impl Parse {
    pub(super) fn of(drafted: Drafted) -> Parse {
        Parse {
            built: OnceLock::new(),
            first_code: OnceLock::new(),
            source: drafted.drafts.source().clone(),
            dialect: drafted.drafts.dialect(),
            syntax: None,
            copied_tags: drafted.copied_tags().into(),
            compares_formatting: drafted.compares_formatting(),
            stage: Mutex::new(Stage::Drafted(Box::new(drafted), None)),
        }
    }

    pub(super) fn unread(source: Buffer, syntax: Option<Syntax>, skips_mark: bool) -> Parse {
        Parse {
            stage: Mutex::new(Stage::Unread { skips_mark }),
            built: OnceLock::new(),
            first_code: OnceLock::new(),
            source,
            dialect: syntax.map_or(Dialect::Lenient, Dialect::from),
            syntax,
            copied_tags: Vec::new(),
            compares_formatting: false,
        }
    }

    pub(super) fn copied_tags(&self) -> &[usize] {
        &self.copied_tags
    }

    pub(super) fn stage(&self) -> MutexGuard<'_, Stage> {
        lock(&self.stage)
    }

    /// [`Parse::stage`], once a source that was unread has been drafted, if it can be.
    pub(super) fn drafted(&self) -> MutexGuard<'_, Stage> {
        let mut stage = self.stage();
        if let Stage::Unread { skips_mark } = *stage
            && let Some(drafted) = lenient::draft(&self.source, self.syntax, skips_mark)
        {
            *stage = Stage::Drafted(Box::new(drafted), None);
        }
        stage
    }

    pub(super) fn built(&self) -> &Built {
        self.built.get_or_init(|| {
            let stage = std::mem::replace(&mut *self.stage(), Stage::Built);
            Built::parsed(match stage {
                Stage::Unread { skips_mark } => {
                    lenient::read_in(self.source.clone(), self.syntax, skips_mark)
                }
                Stage::Drafted(mut drafted, loan) => {
                    loan.into_iter().for_each(|loan| loan.settle(&mut drafted));
                    drafted.finish()
                }
                Stage::Built => unreachable!("it is built once"),
            })
        })
    }
}

//! Fitting the two networks in turn, and cross-validating them.

use anyhow::Result;
use coppice_html::PageKind;
use coppice_html::fitting::{KIND_ORDER, KINDS, Model, Sample, probability};

use crate::corpus::Page;
use crate::labels;
use crate::score::Means;
use crate::train::{Row, Settings, train};

const FOLDS: u32 = 4;

const PAGE_TRAINING: Settings =
    Settings { steps: 1500, batch: 64, rate: 0.01, decay: 0.004, dropout: 0.1 };
const PASSAGE_TRAINING: Settings =
    Settings { steps: 2500, batch: 256, rate: 0.008, decay: 0.002, dropout: 0.2 };

/// A page as the model sees it, with its labels.
pub struct Example<'p> {
    page: &'p Page,
    pub sample: Sample,
    words: Vec<Vec<String>>,
    wanted: Vec<String>,
    /// For each passage, the share of it that is content.
    labels: Vec<f32>,
    rules_f1: f32,
}

impl Example<'_> {
    fn f1(&self, kept: &[bool]) -> f32 {
        let found = self.words.iter().zip(kept).filter(|(_, kept)| **kept);
        labels::f1(found.flat_map(|(words, _)| words), &self.wanted)
    }
}

pub fn examples(pages: &[Page]) -> Result<Vec<Example<'_>>> {
    let example = |page| {
        let sample = Sample::of(&Page::parse(page)?);
        let words: Vec<_> = sample.texts.iter().map(|text| labels::words(text)).collect();
        let wanted = labels::words(&page.text);
        let labels = labels::of_passages(&words, &sample.kept_by_rules, &wanted);
        let example = Example { page, sample, words, wanted, labels, rules_f1: 0.0 };
        Ok(Example { rules_f1: example.f1(&example.sample.kept_by_rules), ..example })
    };
    pages.iter().map(example).collect()
}

pub fn fit(examples: &[&Example<'_>]) -> Model {
    let mut model = Model::default();
    let rows: Vec<_> =
        examples.iter().map(|example| (example.sample.page.row(0).to_vec(), 1.0)).collect();
    let shape = (examples[0].sample.page.names().len(), KINDS + 1);
    model.page = train(&rows, shape, &PAGE_TRAINING, |at, outputs| {
        let sum: f32 = outputs[..KINDS].iter().map(|output| output.exp()).sum();
        for (output, kind) in outputs.iter_mut().zip(KIND_ORDER) {
            *output = output.exp() / sum - f32::from(u8::from(kind == examples[at].page.kind));
        }
        // This error is small beside those of the kinds, so it is given more weight.
        outputs[KINDS] = 3.0 * (probability(outputs[KINDS]) - examples[at].rules_f1);
    });

    let labels: Vec<f32> =
        examples.iter().flat_map(|example| example.labels.iter().copied()).collect();
    let errors = |at: usize, outputs: &mut [f32]| outputs[0] = probability(outputs[0]) - labels[at];
    let features = KINDS + examples[0].sample.passages.features.names().len();
    model.passage =
        train(&passage_rows(examples, &model), (features, 1), &PASSAGE_TRAINING, errors);
    model
}

/// A row for each passage. Its weight is about what a mistake in it costs the F1 of its page.
fn passage_rows(examples: &[&Example<'_>], model: &Model) -> Vec<(Row, f32)> {
    let mut rows = Vec::new();
    for Example { sample, words, wanted, page, .. } in examples {
        let (kinds, _) = model.judge_page(&sample.page);
        let total: usize = words.iter().map(Vec::len).sum();
        let scale = wanted.len() as f32 + 0.15 * total as f32 + 50.0;
        // Articles are half of the data, and most of them are left to the rules.
        let scale = scale * if page.kind == PageKind::Article { 1.5 } else { 1.0 };
        for (at, words) in words.iter().enumerate() {
            let own = sample
                .passages
                .features
                .row(at)
                .iter()
                .map(|&(column, value)| (KINDS as u16 + column, value));
            let row = kinds.into_iter().chain(own).collect();
            let weight = sample.passages.lengths[at].map_or(0.0, |_| words.len() as f32 + 0.5);
            rows.push((row, weight / scale));
        }
    }
    rows
}

/// Prints the F1 on each site, by a model that was fitted without it.
pub fn cross_validate(examples: &[Example<'_>]) {
    let mut means = Means::default();
    for fold in 0..FOLDS {
        let (tested, fitted): (Vec<_>, Vec<_>) =
            examples.iter().partition(|example| example.page.site_hash() / 4 % FOLDS == fold);
        let model = fit(&fitted);
        for example in tested {
            let Sample { page, passages, kept_by_rules, .. } = &example.sample;
            let verdict = model.judge(page, kept_by_rules, || passages);
            let f1 = example.f1(verdict.kept.as_ref().unwrap_or(kept_by_rules));
            let is_right = f32::from(u8::from(verdict.kind == example.page.kind));
            means.add(
                example.page.kind,
                &[("F1", f1), ("F1 of rules", example.rules_f1), ("kind", is_right)],
            );
        }
    }
    means.print();
}

//! Input that is very deep, very wide, or built to make a parser slow.

use coppice_html::Html;
use coppice_html::standard::{self, Budget, Budgets, ParseOptions, StandardError};

use crate::support;
use crate::support::shapes::{AMPLIFYING, LINEAR, expand};

#[test]
fn steps_stay_in_proportion_to_the_input() {
    let options = ParseOptions::default().budgets(Budgets::default().max_steps(u64::MAX));
    for shape in LINEAR {
        let [small, large] = [100, 1000].map(|count| {
            let usage =
                standard::parse(expand(shape, count), &options).unwrap().metadata().resource_usage;
            usage.steps.unwrap() as f64 / usage.input_bytes as f64
        });
        assert!(
            large < small * 1.2 && large < 8.0,
            "{shape}: {small} and then {large} steps for each byte"
        );
    }
}

#[test]
fn the_preset_refuses_only_depth_and_amplification() {
    let refusal = |source: String| match Html::parse_standard(source) {
        Err(StandardError::BudgetExceeded { budget, .. }) => Some(budget),
        other => other.map(|_| None).unwrap(),
    };
    for shape in LINEAR {
        assert_eq!(refusal(expand(shape, 300)), None, "{shape}");
    }
    for shape in AMPLIFYING {
        assert_eq!(refusal(expand(shape, 2000)), Some(Budget::Expansion), "{shape}");
    }
    assert_eq!(refusal("<div>".repeat(9997)), None);
    assert_eq!(refusal("<div>".repeat(9998)), Some(Budget::Depth));
}

#[test]
fn a_document_nested_100_000_deep_needs_no_stack() {
    support::on_small_stack(|| {
        let source = expand("[<div>]x", 100_000);
        let page = crate::standard_parser::spanned(&source).into_html();
        let leaf = page.walk().last().unwrap();
        assert_eq!(page.span(leaf).unwrap().bytes(), source.len() - 1..source.len());
        let changed = page.map(|node| if node.is_text() { "!".into() } else { node.clone() });
        assert!(changed != page && changed.to_html().contains("<div>!</div>"));
    });
}

#[test]
fn nor_does_unwinding_templates_or_copying_an_option() {
    support::on_small_stack(|| {
        for shape in ["[<template>]", "<select><selectedcontent></selectedcontent><option>[<q>]"] {
            assert!(
                crate::standard_parser::spanned(&expand(shape, 10_000)).tree().height() > 10_000
            );
        }
    });
}

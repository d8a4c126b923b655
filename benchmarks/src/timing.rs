//! Times contenders with criterion, and reads its samples back to make ratios of them.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};
use criterion::{Criterion, SamplingMode};

use crate::contender::{Contender, Contenders, assert_agreement};
use crate::table::Table;

/// The contenders take turns, so that a busy spell of the computer doesn't fall on one alone.
const TURNS: usize = 3;

/// Adds each contender's nanoseconds per item to `table`, where one run handles `items`.
pub fn time(mut table: Table, mut contenders: Contenders, items: usize) -> Result<Table> {
    assert_agreement(&mut contenders);
    let directory = env::current_exe()?.with_file_name("criterion");
    let mut fastest = vec![f64::INFINITY; contenders.len()];
    for _ in 0..TURNS {
        for (contender, fastest) in contenders.iter_mut().zip(&mut fastest) {
            *fastest = fastest.min(fastest_sample(contender.as_mut(), &directory)?);
        }
    }
    for (contender, nanoseconds) in contenders.iter().zip(fastest) {
        table.add(contender.name(), nanoseconds / items as f64);
    }
    Ok(table)
}

/// Nanoseconds per run. Other load only ever adds time, so the fastest sample is the truest.
fn fastest_sample(contender: &mut dyn Contender, directory: &Path) -> Result<f64> {
    // Or criterion would compare this contender with the last one.
    if directory.exists() {
        fs::remove_dir_all(directory)?;
    }
    let mut criterion = Criterion::default()
        .output_directory(directory)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .sample_size(20)
        .nresamples(1001);
    let name: String = contender
        .name()
        .replace(|c: char| !c.is_alphanumeric(), "_");
    criterion
        .benchmark_group("time")
        .sampling_mode(SamplingMode::Flat)
        .bench_function(&name, |bencher| bencher.iter(|| contender.run()));

    let path = directory.join("time").join(name).join("new/sample.json");
    let sample: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
    let column = |key| serde_json::from_value::<Vec<f64>>(sample[key].clone());
    let runs = column("times")?.into_iter().zip(column("iters")?);
    runs.map(|(time, count)| time / count)
        .min_by(f64::total_cmp)
        .context("criterion took no samples")
}

//! What the benchmarks share. Each measures its subject beside a peer, interleaved in one run.
#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod appends;
pub mod server;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

pub const BINARY: &str = env!("CARGO_BIN_EXE_amerikaner-replay");

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}

/// Whether this word was given after `--`.
pub fn asked_for(word: &str) -> bool {
    std::env::args().any(|argument| argument == word)
}

pub fn text(path: &Path) -> &str {
    path.to_str().expect("scratch paths are text")
}

/// Runs the command, which must succeed, and returns its output.
pub fn run(arguments: &[&str]) -> String {
    let output = Command::new(BINARY).args(arguments).stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{arguments:?} failed");
    String::from_utf8(output.stdout).unwrap()
}

/// A figure in MB from a process's status on Linux, such as `VmHWM`, its peak memory.
pub fn memory_mb(process: u32, key: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with(key))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1000.0)
}

/// The seconds and the peak memory in MB of one run of the command.
pub fn run_measured(arguments: &[&str]) -> (f64, f64) {
    let start = Instant::now();
    let mut child = Command::new(BINARY).args(arguments).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = 0.0;
    while child.try_wait().unwrap().is_none() {
        peak = memory_mb(child.id(), "VmHWM").unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(child.wait().unwrap().success(), "{arguments:?} failed");
    (start.elapsed().as_secs_f64(), peak)
}

pub fn bytes_in(path: &Path) -> u64 {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| bytes_in(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}

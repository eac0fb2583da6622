//! Rows of figures, each with whether its goal holds.

use std::process::ExitCode;

#[derive(Default)]
pub struct Report {
    missed: usize,
}

impl Report {
    pub fn figure(&self, measure: &str, figures: String) {
        println!("       {measure:<52} {figures}");
    }

    pub fn goal(&mut self, measure: &str, figures: String, goal: &str, holds: bool) {
        self.missed += usize::from(!holds);
        println!("{:<6} {measure:<52} {figures}  [goal: {goal}]", if holds { "ok" } else { "MISSED" });
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn millis(since: std::time::Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

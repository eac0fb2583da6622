//! `check`: a line for each step, and a cure for each failure.

mod assumptions;
mod deployment;
mod settings;

use std::fmt::Display;
use std::io::Write;

use anyhow::Context;

pub use assumptions::assumptions;
pub use deployment::deployment;
pub use settings::settings;

#[derive(Default)]
struct Steps {
    failures: usize,
}

impl Steps {
    /// Prints how a step ended, and returns what it found if it passed.
    fn report<T>(
        &mut self,
        step: &str,
        ended: Result<T, impl Display>,
        describe: impl FnOnce(&T) -> String,
    ) -> Option<T> {
        let (mark, detail) = match &ended {
            Ok(found) => ("ok  ", describe(found)),
            Err(error) => ("FAIL", format!("{error:#}")),
        };
        self.failures += usize::from(ended.is_err());
        // Names come from a server, and must not break the line or steer the terminal.
        let _ = writeln!(std::io::stdout(), "{mark}  {step}: {}", detail.replace(char::is_control, " "));
        ended.ok()
    }

    /// `ended` holds whether the child process that parses files could watch its own memory.
    fn report_reader(&mut self, ended: anyhow::Result<bool>) {
        let ended =
            ended.context("No file can be read, or the server is older than this program. Its log says more");
        self.report("file reader", ended, |&limits_memory| {
            let limits = if limits_memory { "time and memory" } else { "time, but not of memory" };
            format!("its process runs, with a limit of {limits}")
        });
    }

    fn finish(self) -> anyhow::Result<()> {
        anyhow::ensure!(self.failures == 0, "{} of the steps failed", self.failures);
        Ok(())
    }
}

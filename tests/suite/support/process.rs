//! What Linux says that a process and its children use.

use std::convert::Infallible;
use std::time::Duration;

use tokio::process::Child;

/// Empty once the process has gone.
fn read(id: u32, file: &str) -> String {
    std::fs::read_to_string(format!("/proc/{id}/{file}")).unwrap_or_default()
}

fn id(process: &Child) -> u32 {
    process.id().expect("the process is running")
}

/// User and system time of all threads and of the children that have ended, in steps of 10 ms.
pub fn cpu_millis(process: &Child) -> f64 {
    let stat = read(id(process), "stat");
    let after_name = stat.rsplit_once(") ").expect("this needs Linux").1;
    after_name.split(' ').skip(11).take(4).map(|ticks| ticks.parse::<f64>().unwrap() * 10.0).sum()
}

/// Nothing for a process that has ended.
fn megabytes(id: u32, field: &str) -> Option<f64> {
    let status = read(id, "status");
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(value.trim().trim_end_matches(" kB").parse::<f64>().unwrap() / 1024.0)
}

pub fn peak_megabytes(process: &Child) -> f64 {
    megabytes(id(process), "VmHWM:").expect("the process is alive")
}

pub fn resident_megabytes(process: &Child) -> f64 {
    megabytes(id(process), "VmRSS:").expect("the process is alive")
}

/// The ids of those that still run. Both programs start them from their main thread.
pub fn children(process: u32) -> Vec<u32> {
    let listed = read(process, &format!("task/{process}/children"));
    let ids = listed.split_whitespace().map(|id| id.parse().unwrap());
    ids.filter(|id| megabytes(*id, "VmRSS:").is_some()).collect()
}

/// The most that was seen at once.
#[derive(Debug, Default)]
pub struct Peak {
    /// Of a process and its children together.
    pub megabytes: f64,
    pub children: usize,
}

impl Peak {
    /// Looks every 2 ms until `work` is done. `process` is an id, so that `work` may hold the process itself.
    pub async fn during<T>(process: u32, work: impl Future<Output = T>) -> (T, Self) {
        let mut peak = Self::default();
        let done = tokio::select! {
            done = work => done,
            never = peak.watch(process) => match never {},
        };
        peak.megabytes = peak.megabytes.max(megabytes(process, "VmHWM:").unwrap_or_default());
        (done, peak)
    }

    async fn watch(&mut self, process: u32) -> Infallible {
        loop {
            let children = children(process);
            let each = children.iter().chain([&process]).filter_map(|id| megabytes(*id, "VmRSS:"));
            self.megabytes = self.megabytes.max(each.sum());
            self.children = self.children.max(children.len());
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }
}

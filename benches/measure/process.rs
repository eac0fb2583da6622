//! What Linux says that a process has used.

use tokio::process::Child;

fn read(child: &Child, file: &str) -> String {
    let id = child.id().expect("the process is running");
    std::fs::read_to_string(format!("/proc/{id}/{file}")).expect("the benchmarks need Linux")
}

/// User and system time of all threads, in steps of 10 ms.
pub fn cpu_millis(child: &Child) -> f64 {
    let stat = read(child, "stat");
    let after_name = stat.rsplit_once(") ").unwrap().1;
    after_name.split(' ').skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap() * 10.0).sum()
}

fn megabytes(child: &Child, field: &str) -> f64 {
    let status = read(child, "status");
    let value = status.lines().find_map(|line| line.strip_prefix(field)).expect("the process is alive");
    value.trim().trim_end_matches(" kB").parse::<f64>().unwrap() / 1024.0
}

pub fn peak_megabytes(child: &Child) -> f64 {
    megabytes(child, "VmHWM:")
}

pub fn resident_megabytes(child: &Child) -> f64 {
    megabytes(child, "VmRSS:")
}

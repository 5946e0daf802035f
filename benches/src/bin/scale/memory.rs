//! The memory of this process and of its browser, from `/proc`. It is `-` where there is none.

/// A field of this process's status, such as `VmRSS:`.
pub fn host(field: &str) -> String {
    megabytes(figure("self", "status", field))
}

/// The proportional set size of all processes below this one, which counts shared pages once.
pub fn browser_memory() -> String {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u64>().ok());
    let is_ours = |&pid: &u64| {
        let parent = |pid: &u64| figure(&pid.to_string(), "status", "PPid:");
        std::iter::successors(parent(&pid), parent).any(|ancestor| ancestor == u64::from(std::process::id()))
    };
    let sizes = pids.filter(is_ours).filter_map(|pid| figure(&pid.to_string(), "smaps_rollup", "Pss:"));
    megabytes(sizes.reduce(|sum, size| sum + size))
}

fn figure(process: &str, file: &str, field: &str) -> Option<u64> {
    let text = std::fs::read_to_string(format!("/proc/{process}/{file}")).ok()?;
    text.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?.parse().ok()
}

fn megabytes(kibibytes: Option<u64>) -> String {
    kibibytes.map_or_else(|| "-".to_owned(), |size| format!("{:.1} MB", size as f64 * 1024.0 / 1e6))
}

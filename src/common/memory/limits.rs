//! How much memory this process may use.

use std::fs;
use std::path::Path;

use crate::common::sys;

/// In MiB, and `usize::MAX` where there is none.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// For this process and its children together: the machine's memory, or a control group's.
    pub shared: usize,
    /// For each process alone: `ulimit -v`, and the 2 GiB that 32-bit addresses surely reach.
    pub per_process: usize,
}

impl Limits {
    pub fn read() -> Self {
        let mib = |bytes: Option<u64>| {
            bytes.and_then(|bytes| usize::try_from(bytes >> 20).ok()).unwrap_or(usize::MAX)
        };
        let shared = mib(sys::physical_memory()).min(mib(control_groups(Path::new("/"))));
        let addressable = (usize::BITS == 32).then_some(2 << 30);
        Self { shared, per_process: mib(sys::address_space_limit()).min(mib(addressable)) }
    }
}

/// A group is bound by every group above it. A container may see only its own group, at the top,
/// under a path that is the host's: going up finds that too.
fn control_groups(root: &Path) -> Option<u64> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let limits = memberships.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let limit = |group: &Path| {
            fs::read_to_string(root.join(mount).join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    });
    limits.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        control_groups(root.path())
    }

    #[test]
    fn version_2_is_bound_by_the_tightest_ancestor() {
        let files = [
            ("proc/self/cgroup", "0::/pods/one/main\n"),
            ("sys/fs/cgroup/pods/one/main/memory.max", "max\n"),
            ("sys/fs/cgroup/pods/one/memory.max", "1000\n"),
            ("sys/fs/cgroup/pods/memory.max", "9000\n"),
        ];
        assert_eq!(limit(&files), Some(1000));
        assert_eq!(limit(&files[..2]), None);
    }

    #[test]
    fn version_1_is_found_at_the_top_of_a_container() {
        let files = [
            ("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "67108864\n"),
        ];
        assert_eq!(limit(&files), Some(64 << 20));
    }
}

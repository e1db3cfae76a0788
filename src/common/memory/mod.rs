//! One budget for every table of every thread and child process.
//!
//! Tables fill slowly, so any that are too large get a process killed in mid-game. A command
//! therefore states its [`Demand`] at the start, and is given a size for its tables, or refused.

mod limits;

use std::sync::OnceLock;

use self::limits::Limits;
use super::{WrongCall, sys};

/// The value of `--memory-limit`.
static GIVEN_LIMIT: OnceLock<usize> = OnceLock::new();

/// What is needed beside the tables, in MiB. Each figure is about twice what was measured.
struct Overhead {
    /// The program, its network and its book.
    first_process: usize,
    /// Another process, which shares the program's pages.
    process: usize,
    /// A searching thread's stack, histories and caches.
    thread: usize,
}

const RESIDENT: Overhead = Overhead { first_process: 20, process: 10, thread: 2 };
/// `ulimit -v` counts whole stacks, and all of the program, whether or not they are used.
const ADDRESS_SPACE: Overhead = Overhead { first_process: 80, process: 0, thread: 6 };

/// Takes note of `--memory-limit`. Call it once, before any thread is started.
pub fn init(limit_mib: Option<usize>) {
    if let Some(limit) = limit_mib {
        GIVEN_LIMIT.get_or_init(|| limit);
    }
    if sys::address_space_limit().is_some() {
        sys::share_one_heap();
    }
}

/// What a command runs at once.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// The processes that search.
    pub processes: usize,
    /// The engines in each process.
    pub engines: usize,
    /// The threads of each engine.
    pub threads: usize,
    /// Whether each engine has a separate solver, with tables half as large again.
    pub solvers: bool,
}

impl Demand {
    /// The MiB of tables for each engine: `given` if that fits, or else `default` or less.
    pub fn hash_mib(self, given: Option<usize>, default: usize) -> Result<usize, WrongCall> {
        let mut limits = Limits::read();
        limits.shared = limits.shared.min(GIVEN_LIMIT.get().copied().unwrap_or(usize::MAX));
        self.within(limits, given, default)
    }

    fn within(
        self,
        limits: Limits,
        given: Option<usize>,
        default: usize,
    ) -> Result<usize, WrongCall> {
        let one_process = Self { processes: 1, ..self };
        // A default leaves half of the room to books, samples and other people's engines.
        let least = limits.shared.min(limits.per_process);
        let room =
            self.room(least, &RESIDENT).min(one_process.room(limits.per_process, &ADDRESS_SPACE));
        let hash = given.unwrap_or(default.min(least / 4).min(room / 2).max(1));
        self.check(hash, limits.shared, &RESIDENT, "memory that Kado may use here")?;
        one_process.check(hash, limits.per_process, &ADDRESS_SPACE, "address space (ulimit -v)")?;
        Ok(hash)
    }

    fn check(
        self,
        hash: usize,
        limit: usize,
        overhead: &Overhead,
        what: &str,
    ) -> Result<(), WrongCall> {
        let (engines, threads) = (self.processes * self.engines, self.threads);
        let room = self.room(limit, overhead);
        if hash <= room {
            return Ok(());
        }
        let demand = match (engines, threads) {
            (1, 1) => format!("--hash {hash}"),
            (1, _) => format!("--hash {hash} with {threads} threads"),
            _ => format!("--hash {hash} for each of {engines} engines"),
        };
        let advice = match room {
            0 => "run fewer threads or games at once".to_owned(),
            _ => format!("--hash {room} is the most that does"),
        };
        Err(WrongCall(format!("{demand} does not fit in the {limit} MiB of {what}: {advice}")))
    }

    /// The largest `--hash` that fits in `limit`.
    fn room(self, limit: usize, overhead: &Overhead) -> usize {
        let engines = (self.processes * self.engines).max(1);
        let needed = overhead.first_process
            + overhead.process * self.processes.saturating_sub(1)
            + overhead.thread * self.threads * engines;
        let each = limit.saturating_sub(needed) / engines;
        if self.solvers { each / 3 * 2 } else { each }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE: Demand = Demand { processes: 1, engines: 1, threads: 1, solvers: false };

    const fn container(shared: usize) -> Limits {
        Limits { shared, per_process: usize::MAX }
    }

    const fn ulimit(per_process: usize) -> Limits {
        Limits { shared: usize::MAX, per_process }
    }

    #[test]
    fn one_engine_takes_at_most_a_quarter_by_default() {
        assert_eq!(ONE.within(container(usize::MAX), None, 128).unwrap(), 128);
        assert_eq!(ONE.within(container(64), None, 128).unwrap(), 16);
        assert_eq!(ONE.within(ulimit(256), None, 128).unwrap(), 64);
        assert_eq!(ONE.within(container(64), Some(40), 128).unwrap(), 40);
        assert!(ONE.within(container(64), Some(64), 128).is_err());
    }

    #[test]
    fn children_share_one_figure() {
        let children = Demand { processes: 4, ..ONE };
        for limits in [container(512), ulimit(512)] {
            assert!((32..=64).contains(&children.within(limits, None, 128).unwrap()));
        }
        assert!(children.within(container(512), Some(128), 128).is_err());
        assert!(children.within(ulimit(512), Some(128), 128).is_ok(), "each has its own space");
    }

    #[test]
    fn a_refusal_names_what_would_fit() {
        let book = Demand { engines: 2, solvers: true, ..ONE };
        let refusal = book.within(ulimit(1024), Some(600), 32).unwrap_err().0;
        let most = refusal.rsplit_once("--hash ").unwrap().1.split(' ').next().unwrap();
        let most: usize = most.parse().unwrap();
        assert!(3 * most < 1024 && book.within(ulimit(1024), Some(most), 32).is_ok(), "{refusal}");
        let crowd = Demand { threads: 64, ..ONE }.within(ulimit(256), None, 128);
        assert!(crowd.unwrap_err().0.contains("fewer threads"));
    }
}

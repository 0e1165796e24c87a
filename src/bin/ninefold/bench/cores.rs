//! The kinds of core that this process may use, and keeping threads on them.

use std::cmp::Reverse;

use anyhow::{Context, Result, ensure};
use core_affinity::CoreId;

use ninefold::internals::Pool;

const CANNOT_PIN: &str = "this system does not let threads be pinned";

#[derive(Clone, Debug, PartialEq)]
pub struct Kind {
    pub name: String,
    /// As the system counts them: a core with two threads is here twice.
    pub cores: Vec<CoreId>,
}

/// The strongest kind first.
pub fn kinds() -> Result<Vec<Kind>> {
    let cores = core_affinity::get_core_ids().filter(|cores| !cores.is_empty());
    let ask = |core| {
        let asked = move || core_affinity::set_for_current(core).then(|| (core, strength(core)));
        std::thread::spawn(asked).join().ok().flatten()
    };
    let strengths = cores.and_then(|cores| cores.into_iter().map(ask).collect());
    strengths.map(group).context(CANNOT_PIN)
}

/// Gives each thread the next of `cores`, going round.
pub fn pin(pool: &Pool, cores: &[CoreId]) -> Result<()> {
    let pinned = pool
        .rayon()?
        .broadcast(|thread| core_affinity::set_for_current(cores[thread.index() % cores.len()]));
    ensure!(!pinned.contains(&false), CANNOT_PIN);
    Ok(())
}

fn group(mut strengths: Vec<(CoreId, u32)>) -> Vec<Kind> {
    strengths.sort_by_key(|&(_, strength)| Reverse(strength));
    let groups: Vec<_> = strengths.chunk_by(|one, other| one.1 == other.1).collect();
    let name = |rank: usize| match rank {
        0 => "performance".into(),
        _ if rank + 1 == groups.len() => "efficiency".into(),
        _ => format!("middle {rank}"),
    };
    let kinds = groups.iter().enumerate().map(|(rank, group)| Kind {
        name: name(rank),
        cores: group.iter().map(|&(core, _)| core).collect(),
    });
    kinds.collect()
}

/// Of the core that this thread is on. Only the order of strengths means anything.
#[cfg(target_arch = "x86_64")]
fn strength(_: CoreId) -> u32 {
    strength_by_cpuid(|leaf| {
        let answer = raw_cpuid::cpuid!(leaf, 0);
        [answer.eax, answer.ebx, answer.ecx, answer.edx]
    })
}

#[cfg(any(test, target_arch = "x86_64"))]
fn strength_by_cpuid(cpuid: impl Fn(u32) -> [u32; 4]) -> u32 {
    let leaf = |leaf: u32| if leaf <= cpuid(leaf & 1 << 31)[0] { cpuid(leaf) } else { [0; 4] };
    // Intel's has 0x40 for a performance core and 0x20 for the other. AMD's counts up from the strongest.
    let ([intel, ..], [amd_flags, amd, ..]) = (leaf(0x1a), leaf(0x8000_0026));
    let amd_is_mixed = amd_flags >> 30 & 1 == 1;
    if amd_is_mixed { 15 - (amd >> 28) } else { intel >> 24 }
}

/// Only Linux says.
#[cfg(not(target_arch = "x86_64"))]
fn strength(core: CoreId) -> u32 {
    let path = format!("/sys/devices/system/cpu/cpu{}/cpu_capacity", core.id);
    std::fs::read_to_string(path).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(strengths: &[u32]) -> Vec<String> {
        let cores = (0..).map(|id| CoreId { id }).zip(strengths.iter().copied());
        let ids = |kind: &Kind| kind.cores.iter().map(|core| core.id).collect::<Vec<_>>();
        group(cores.collect()).iter().map(|kind| format!("{} {:?}", kind.name, ids(kind))).collect()
    }

    #[test]
    fn the_strongest_kind_comes_first() {
        assert_eq!(named(&[7, 7]).len(), 1);
        assert_eq!(
            named(&[300, 300, 800, 1024]),
            ["performance [3]", "middle 1 [2]", "efficiency [0, 1]"]
        );
    }

    #[test]
    fn each_maker_marks_its_small_cores() {
        let strength = |highest: u32, marked: u32, registers: [u32; 4]| {
            strength_by_cpuid(|leaf| match leaf {
                _ if leaf == marked => registers,
                _ if leaf == marked & 1 << 31 => [highest, 0, 0, 0],
                _ => [0; 4],
            })
        };
        let intel = |highest, kind: u32| strength(highest, 0x1a, [kind << 24 | 1, 0, 0, 0]);
        let amd = |flags, kind: u32| strength(0x8000_0028, 0x8000_0026, [flags, kind << 28, 0, 0]);
        assert!(intel(0x20, 0x40) > intel(0x20, 0x20) && amd(1 << 30, 0) > amd(1 << 30, 1));
        assert!(intel(0x16, 0x40) == intel(0x16, 0x20) && amd(0, 0) == amd(0, 1));
    }
}

//! The facts about a machine that explain its speed, and none that identify it.

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: Option<usize>,
    pub threads: usize,
    /// One data cache of each level from the first, in KiB. Empty where the CPU does not say.
    pub caches_kib: Vec<usize>,
    pub os: String,
    pub architecture: String,
    pub gpu: Option<String>,
}

impl Machine {
    pub fn this(gpu: Option<String>) -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand =
            system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
        Self {
            cpu: brand.unwrap_or("unknown CPU").into(),
            cores: System::physical_core_count(),
            threads: system.cpus().len(),
            caches_kib: caches_kib(),
            os: System::long_os_version().unwrap_or_else(|| std::env::consts::OS.into()),
            architecture: std::env::consts::ARCH.into(),
            gpu,
        }
    }

    pub fn cores_text(&self) -> String {
        let cores = self.cores.map(|cores| format!("{cores} cores, "));
        format!("{}{} threads", cores.unwrap_or_default(), self.threads)
    }

    pub fn caches_text(&self) -> String {
        let size = |kib: usize| {
            if kib.is_multiple_of(1024) {
                format!("{} MiB", kib / 1024)
            } else {
                format!("{kib} KiB")
            }
        };
        let caches: Vec<String> = self
            .caches_kib
            .iter()
            .zip(1..)
            .map(|(&kib, level)| format!("L{level} {}", size(kib)))
            .collect();
        if caches.is_empty() { "caches unknown".into() } else { caches.join(", ") }
    }
}

#[cfg(target_arch = "x86_64")]
fn caches_kib() -> Vec<usize> {
    let caches = raw_cpuid::CpuId::new().get_cache_parameters().into_iter().flatten();
    caches
        .filter(|cache| cache.cache_type() != raw_cpuid::CacheType::Instruction)
        .map(|cache| {
            cache.associativity()
                * cache.physical_line_partitions()
                * cache.coherency_line_size()
                * cache.sets()
                / 1024
        })
        .collect()
}

#[cfg(not(target_arch = "x86_64"))]
fn caches_kib() -> Vec<usize> {
    Vec::new()
}

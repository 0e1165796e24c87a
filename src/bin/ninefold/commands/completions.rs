//! `ninefold completions`.

use crate::terminal::{Exit, print};

const EXAMPLES: &str = "Examples:
  ninefold completions bash >~/.local/share/bash-completion/completions/ninefold
  ninefold completions fish >~/.config/fish/completions/ninefold.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut grammar: clap::Command) -> anyhow::Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut grammar, "ninefold", &mut script);
        print(&script)
    }
}

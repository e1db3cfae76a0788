//! `kado completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::commands::Cli;
use crate::common::output;

/// Write a script that completes Kado's commands and options in a shell
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  kado completions bash > ~/.local/share/bash-completion/completions/kado"
)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "kado", &mut script);
        output::line(String::from_utf8_lossy(&script).trim_end())
    }
}

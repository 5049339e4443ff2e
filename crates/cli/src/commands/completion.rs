//! `whatif completion`.

use crate::commands::prelude::*;

const EXAMPLES: &str = "\
Examples:
  source <(whatif completion bash)                               In ~/.bashrc
  source <(whatif completion zsh)                                In ~/.zshrc, after compinit
  whatif completion fish | source                                In config.fish
  whatif completion powershell | Out-String | Invoke-Expression  In $PROFILE

The scripts are for the command `whatif`. kubectl's own completion covers `kubectl whatif`, if
`kubectl_complete-whatif` is on PATH: `cargo install` puts it there, or link that name to this program.";

const SCRIPTS: &[(&str, &str)] = &[
    ("bash", include_str!("../completion/scripts/whatif.bash")),
    ("zsh", include_str!("../completion/scripts/whatif.zsh")),
    ("fish", include_str!("../completion/scripts/whatif.fish")),
    ("powershell", include_str!("../completion/scripts/whatif.ps1")),
];

/// Print a script that completes commands, flags and your cluster's names in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that will run the script
    #[arg(value_name = "SHELL", value_parser = one_of(SCRIPTS))]
    script: &'static str,
}

impl Args {
    pub fn run(self, _: &Flags) -> Result<Verdict, Failure> {
        output::print(self.script).map(|()| Verdict::Yes).map_err(Failure::writing)
    }
}

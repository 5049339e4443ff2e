//! `whatif pending`.

use whatif_api::questions::pending::{Pending, PendingQuestion};

use crate::commands::prelude::*;

const EXAMPLES: &str = "\
Examples:
  whatif pending
  whatif pending -n shop
  whatif pending shop/web-6d4f-x2k --wide";

/// Why are pods Pending, and would they fit now?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Ask about this pod alone: NAME, or NAMESPACE/NAME
    pod: Option<String>,

    /// Ask about every namespace, which is the default
    #[arg(short = 'A', long, conflicts_with = "namespace", hide_short_help = true)]
    all_namespaces: bool,
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<Verdict, Failure> {
        session::ask(flags, &PendingQuestion { pod: self.pod, namespace: flags.namespace.clone() })
    }
}

impl Describe for Pending {
    fn tone(&self, ok: bool) -> Tone {
        self.change.tone(ok)
    }

    fn describe(&self, document: &mut Document) {
        self.change.describe(document);
    }
}

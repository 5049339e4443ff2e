//! `whatif export-site`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use whatif_api::Answer;
use whatif_api::questions::summary::SummaryQuestion;
use whatif_model::resource::show_bytes;
use whatif_server::export::{self, Site};

use crate::commands::prelude::*;

const EXAMPLES: &str = "\
Examples:
  whatif export-site site --demo shop
  whatif export-site public/prod --context prod

Any web server can host the folder, under any path. It shows the names and labels of all nodes and pods.";

/// Write a copy of the dashboard that needs no server, with its answers worked out
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Where to write it: a new or empty folder, or an earlier export
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Exported {
    folder: String,
    answers: usize,
    bytes: u64,
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<Verdict, Failure> {
        let failed = |error: export::Error| Failure::Other(error.to_string());
        let (site, cluster) = (Site::at(&self.folder).map_err(failed)?, session::cluster(flags)?);
        let subject = super::serve::subject(flags, Some(cluster.clone()))?;
        let warnings = whatif_api::ask(&cluster, &subject.options, &SummaryQuestion {}, &Default::default())?.warnings;
        let written = progress::show("Simulating", |progress| site.export(&subject, &cluster, progress));
        let export::Exported { answers, bytes } = written.map_err(failed)?;
        let exported = Exported { folder: self.folder.display().to_string(), answers, bytes };
        let size = show_bytes(bytes.try_into().unwrap_or(i64::MAX));
        let headline =
            format!("Wrote the dashboard and {} to {} ({size}B).", count(answers, "answer"), exported.folder);
        let weighing =
            whatif_api::Weighing { strict: flags.strict, accepted: &subject.options.accepted, is_description: true };
        session::print(flags, &Answer::new(true, headline, exported).weighed(warnings, weighing))
    }
}

impl Describe for Exported {
    fn describe(&self, document: &mut Document) {
        let command = ["python3", "-m", "http.server", "--bind", "127.0.0.1", "--directory", &self.folder];
        document.code("Put it on any web server, or look at it with:", words::command(command));
    }
}

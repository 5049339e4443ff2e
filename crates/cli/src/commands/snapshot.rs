//! `whatif snapshot`.

use std::io::{BufWriter, ErrorKind};
use std::path::PathBuf;

use serde::Serialize;
use whatif_api::words::count;
use whatif_api::{Answer, Warning};
use whatif_load::Problem;
use whatif_load::snapshot::Writer;
use whatif_model::resource::show_bytes;

use crate::failure::Failure;
use crate::flags::Flags;
use crate::output::{self, Describe, Document};
use crate::{progress, session};

const EXAMPLES: &str = "\
Examples:
  whatif snapshot cluster.json.gz
  whatif snapshot prod.json.zst --context prod
  whatif snapshot small.json.gz --snapshot must-gather.tar.gz";

/// Save the cluster to a file, without what may be secret, to ask about it later
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Compressed if it ends in .gz or .zst; - for stdout
    file: PathBuf,
}

#[derive(Serialize)]
struct Saved {
    file: String,
    objects: usize,
    bytes: u64,
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<bool, Failure> {
        if flags.namespace.is_some() {
            return Err(Failure::usage("a snapshot has every namespace, as their pods share the nodes: leave out -n"));
        }
        let writer = Writer::new();
        let inventory = session::read(flags, &writer)?;
        let warnings = Warning::of_inventory(&inventory);
        if flags.strict {
            whatif_api::refuse_if_undermined(&warnings)?;
        }
        if self.file.as_os_str() == "-" {
            warnings.iter().for_each(|warning| eprintln!("warning: {}", output::clean::line(&warning.message)));
            return match writer.write(&inventory, BufWriter::new(std::io::stdout().lock())) {
                Err(error) if !matches!(&error.problem, Problem::Io(io) if io.kind() == ErrorKind::BrokenPipe) => {
                    Err(error.into())
                }
                _ => Ok(true),
            };
        }
        let saved = progress::show("Saving", |_| writer.save(&inventory, &self.file))?;
        let saved = Saved { file: self.file.display().to_string(), objects: saved.objects, bytes: saved.bytes };
        let size = show_bytes(saved.bytes.try_into().unwrap_or(i64::MAX));
        let headline = format!("Saved {} to {} ({size}B).", count(saved.objects, "object"), saved.file);
        let answer = Answer { warnings, ..Answer::new(true, headline, saved) };
        output::print_answer(&answer, flags.output, flags.wide).map_err(Failure::writing)?;
        Ok(true)
    }
}

impl Describe for Saved {
    fn describe(&self, document: &mut Document) {
        document
            .code("Ask about it with:", whatif_api::words::command(["whatif", "summary", "--snapshot", &self.file]));
    }
}

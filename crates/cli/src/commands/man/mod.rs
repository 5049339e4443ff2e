//! `whatif man`.

mod reference;
mod roff;

use std::fs;
use std::path::{Path, PathBuf};

use crate::commands::prelude::*;
use crate::output::clean;

const EXAMPLES: &str = "\
Examples:
  whatif man ~/.local/share/man/man1
  whatif man -o markdown                The same reference as one page, on standard output";

/// Write the man pages
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder to write them to, which is made if need be
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<Verdict, Failure> {
        let mut parser = crate::parser().disable_help_subcommand(true);
        parser.build();
        let text = match (self.folder, flags.output) {
            (None, Format::Markdown) => reference::page(&parser),
            (Some(folder), Format::Text) => {
                let name = clean::line(&folder.to_string_lossy()).into_owned();
                let pages = write_pages(&parser, &folder)
                    .map_err(|error| Failure::usage(format!("cannot write the man pages to {name}: {error}")))?;
                format!("Wrote {pages} man pages to {name}.\n")
            }
            _ => return Err(Failure::usage("give either a folder for the man pages, or -o markdown")),
        };
        output::print(&text).map(|()| Verdict::Yes).map_err(Failure::writing)
    }
}

fn write_pages(parser: &clap::Command, folder: &Path) -> std::io::Result<usize> {
    fs::create_dir_all(folder)?;
    let commands: Vec<_> = [parser].into_iter().chain(parser.get_subcommands()).collect();
    for command in &commands {
        let name = command.get_display_name().unwrap_or(command.get_name());
        fs::write(folder.join(format!("{name}.1")), roff::page(command)?)?;
    }
    Ok(commands.len())
}

/// The common flags are listed once, under the program itself.
fn is_listed(command: &clap::Command, arg: &clap::Arg) -> bool {
    !arg.is_hide_set() && (command.has_subcommands() || !(arg.is_global_set() || arg.get_id() == "help"))
}

/// How to call a command, without the word `Usage:`.
fn usage(command: &clap::Command) -> String {
    command.clone().render_usage().to_string().trim_start_matches("Usage: ").to_owned()
}

/// The example lines at the end of a command's help, and the remarks that follow them.
fn examples_and_remarks(command: &clap::Command) -> (Vec<String>, String) {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let (examples, remarks) = text.split_once("\n\n").unwrap_or((&text, ""));
    (examples.lines().skip(1).map(|line| line.trim_start().to_owned()).collect(), remarks.to_owned())
}

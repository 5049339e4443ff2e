//! Holds every Markdown page of the repository against the program and against the other pages.

mod commands;
mod examples;
mod links;
mod warnings;

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser};

use crate::run::repository;

const NOT_OURS: [&str; 2] = ["target", "node_modules"];

struct Page {
    /// Within the repository.
    path: PathBuf,
    text: String,
}

impl Page {
    fn read(path: &Path) -> Self {
        Self { path: path.to_owned(), text: fs::read_to_string(repository().join(path)).unwrap() }
    }

    fn all() -> Vec<Self> {
        let (mut folders, mut pages) = (vec![PathBuf::new()], Vec::new());
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(repository().join(&folder)).unwrap().map(Result::unwrap) {
                let name = entry.file_name().to_string_lossy().into_owned();
                if name.ends_with(".md") {
                    pages.push(Self::read(&folder.join(name)));
                } else if entry.file_type().unwrap().is_dir() && !name.starts_with('.') && !NOT_OURS.contains(&&*name) {
                    folders.push(folder.join(name));
                }
            }
        }
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        pages
    }

    fn events(&self) -> impl Iterator<Item = Event<'_>> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }
}

/// Fails with the faults of all pages at once.
#[track_caller]
fn assert_no_faults(faults_of: impl Fn(&Page) -> Vec<String>) {
    let named = |page: &Page| -> Vec<_> {
        faults_of(page).iter().map(|fault| format!("{}: {fault}", page.path.display())).collect()
    };
    let faults: Vec<_> = Page::all().iter().flat_map(named).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn sample(text: &str) -> Page {
    Page { path: "docs/sample.md".into(), text: text.to_owned() }
}

//! Runs the real binary, cut off from any cluster and terminal of the machine.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Some cases of each family of recordings. `WHATIF_RECORDED_CASES` says how many.
pub fn recorded_cases() -> impl Iterator<Item = Value> {
    let each = std::env::var("WHATIF_RECORDED_CASES").map_or(6, |count| count.parse().unwrap());
    let files = repository().join("conformance/recordings").read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "gz")).flat_map(move |file| {
        let lines = BufReader::new(flate2::read::MultiGzDecoder::new(std::fs::File::open(file).unwrap())).lines();
        lines.take(each).map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    })
}

/// The text of each Rust file under a folder of `crates/`, up to its unit tests.
pub fn rust_sources(folder: &str) -> Vec<String> {
    let entries = repository().join("crates").join(folder).read_dir().unwrap().map(Result::unwrap);
    let of = |entry: std::fs::DirEntry| match entry.path() {
        path if path.is_dir() => rust_sources(&format!("{folder}/{}", entry.file_name().display())),
        path if path.extension().is_some_and(|extension| extension == "rs") => {
            std::fs::read_to_string(path).unwrap().split("#[cfg(test)]").take(1).map(str::to_owned).collect()
        }
        _ => Vec::new(),
    };
    entries.flat_map(of).collect()
}

/// `arguments` are split as a shell would. Paths are relative to the repository.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whatif"));
    command.args(shlex::split(arguments).expect("balanced quotes")).current_dir(repository());
    command.env_clear().env("COLUMNS", "100").env("KUBECONFIG", "no-such-kubeconfig");
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn whatif(arguments: &str) -> Run {
    piped(arguments, "")
}

pub fn piped(arguments: &str, stdin: &str) -> Run {
    Run::of(&mut command(arguments), stdin)
}

impl Run {
    pub fn of(command: &mut Command, stdin: &str) -> Self {
        let mut child = command.spawn().unwrap();
        // It may fail before it reads.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().expect("an exit code"), stdout, stderr }
    }

    /// The answer, which must agree with the exit code.
    #[track_caller]
    pub fn json(&self) -> Value {
        let answer: Value = serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no answer: {self:?}"));
        let code = if answer["otherwise"].is_string() { 3 } else { i32::from(answer["ok"] != true) };
        assert_eq!((self.code, answer["ok"] == true), (code, code == 0), "{self:?}");
        let verdict = ["yes", "no", "", "unsure"].iter().position(|word| answer["verdict"] == *word);
        assert!(verdict.is_none_or(|verdict| verdict as i32 == code), "{self:?}");
        answer
    }

    pub fn has_answer(&self) -> bool {
        matches!(self.code, 0 | 1 | 3)
    }

    /// The error of a run that had no answer.
    #[track_caller]
    pub fn error(&self) -> &str {
        assert_eq!((self.code, self.stdout.as_str()), (2, ""), "{self:?}");
        &self.stderr
    }

    /// All that a user would see.
    pub fn screen(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

pub fn warning_codes(answer: &Value) -> Vec<&str> {
    answer["warnings"].as_array().unwrap().iter().map(|warning| warning["code"].as_str().unwrap()).collect()
}

/// A temporary file, which prints as its path.
pub struct OnDisk(tempfile::NamedTempFile);

impl OnDisk {
    pub fn new(text: &str) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Self(file)
    }
}

impl std::fmt::Display for OnDisk {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.path().display().fmt(f)
    }
}

//! Runs the user's `helm` and `kustomize`. Neither is given a way to a cluster.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use whatif_load::convert::DEFAULT_NAMESPACE;

use crate::flags::Flags;

/// The values files of chart-testing's convention, by name.
pub fn ci_values(chart: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(chart.join("ci")).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files.filter(|file| file.to_string_lossy().ends_with("-values.yaml")).collect();
    files.sort();
    files
}

pub fn helm<'a>(chart: &Path, values: impl Iterator<Item = &'a PathBuf>, flags: &Flags) -> Result<Vec<u8>, String> {
    let mut helm = Command::new("helm");
    // Otherwise the namespace would be that of the kubeconfig's context, and differ from machine to machine.
    helm.arg("template")
        .arg(local(chart))
        .arg(format!("--namespace={}", flags.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE)));
    helm.args(flags.kube_version.map(|version| format!("--kube-version={version}")));
    for file in values {
        // Helm reads this flag as a line of CSV.
        helm.arg("--values").arg(format!("\"{}\"", local(file).to_string_lossy().replace('"', "\"\"")));
    }
    run(&mut helm)
        .unwrap_or_else(|| Err("helm is not on PATH. Install it, or pipe a render into `whatif check -`".to_owned()))
}

pub fn kustomize(folder: &Path) -> Result<Vec<u8>, String> {
    run(Command::new("kustomize").arg("build").arg(local(folder)))
        .or_else(|| run(Command::new("kubectl").arg("kustomize").arg(local(folder))))
        .unwrap_or_else(|| {
            Err("neither kustomize nor kubectl is on PATH. Install one, or pipe a render into `whatif check -`"
                .to_owned())
        })
}

/// So that no name passes for a flag, a repository or an address.
fn local(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

/// `None` if there is no such program.
fn run(command: &mut Command) -> Option<Result<Vec<u8>, String>> {
    let program = command.get_program().to_string_lossy().into_owned();
    Some(match command.stdin(Stdio::null()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        Err(error) => Err(format!("{program} could not be run: {error}")),
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => {
            let said = String::from_utf8_lossy(&output.stderr);
            let said = said.find("Error: ").map_or(&*said, |start| &said[start + "Error: ".len()..]);
            let lines = said.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("Use --debug"));
            Err(format!("{program} failed: {}", lines.take(6).collect::<Vec<_>>().join(" ")))
        }
    })
}

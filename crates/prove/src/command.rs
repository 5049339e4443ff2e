//! The user's command.

use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};

use crate::{Error, Screen};

/// Runs it with no shell. All that it prints goes to the screen or to stderr, as stdout is for the answer.
pub(crate) fn start(words: &[OsString], screen: Option<&Arc<dyn Screen>>) -> Result<Child, Error> {
    let (program, arguments) = words.split_first().map_or((Default::default(), words), |(it, rest)| (&**it, rest));
    let output = || if screen.is_some() { Stdio::piped() } else { std::io::stderr().into() };
    let child = Command::new(program).args(arguments).stdout(output()).stderr(output()).spawn();
    let mut child = child.map_err(|cause| Error::Command { program: program.to_string_lossy().into(), cause })?;
    if let (Some(screen), Some(stdout), Some(stderr)) = (screen, child.stdout.take(), child.stderr.take()) {
        tokio::spawn(relay(stdout, screen.clone()));
        tokio::spawn(relay(stderr, screen.clone()));
    }
    Ok(child)
}

async fn relay(mut pipe: impl AsyncRead + Unpin, screen: Arc<dyn Screen>) {
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = pipe.read(&mut buffer).await {
        screen.command_printed(&buffer[..length]);
    }
}

/// The program, and the few plain words after it. A flag, an assignment or a URL may hold credentials.
pub(crate) fn public_name(words: &[OsString]) -> String {
    const MAX_ARGUMENTS: usize = 3;
    let is_plain =
        |word: &&str| !word.starts_with('-') && word.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    let program =
        words.first().and_then(|program| Path::new(program).file_name()).unwrap_or_default().to_string_lossy();
    let arguments = words.iter().skip(1).map_while(|word| word.to_str().filter(is_plain)).take(MAX_ARGUMENTS);
    let mut shown: Vec<_> = [&*program].into_iter().chain(arguments).collect();
    if shown.len() < words.len() {
        shown.push("…");
    }
    shown.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_ends_before_what_may_be_secret() {
        let name = |line: &str| public_name(&line.split(' ').map(OsString::from).collect::<Vec<_>>());
        assert_eq!(name("/opt/bin/kubectl drain n1"), "kubectl drain n1");
        assert_eq!(name("kubectl drain n1 --token secret"), "kubectl drain n1 …");
        assert_eq!(name("env TOKEN=secret ./deploy"), "env …");
        assert_eq!(name("curl https://ann:secret@ci.test"), "curl …");
    }
}

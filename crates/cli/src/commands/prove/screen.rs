//! The live line on standard error, kept below what the command prints.

use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;

use itertools::Itertools;
use whatif_prove::{Progress, Screen};

use super::answer::share;
use super::describe::{milliseconds, phase_name, times};

const ERASE: &[u8] = b"\r\x1b[K";
const BACKLOG: usize = 4096;

enum ScreenUpdate {
    Progress(Progress),
    Printed(Vec<u8>),
    End,
}

/// A thread does the writing, so that a slow terminal cannot slow the load.
struct Terminal(SyncSender<ScreenUpdate>);

/// Erases the line when dropped.
pub struct Line {
    news: SyncSender<ScreenUpdate>,
    drawing: Option<JoinHandle<()>>,
}

/// `None` off a terminal.
pub fn open() -> Option<(Arc<dyn Screen>, Line)> {
    if !std::io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        return None;
    }
    let (news, received) = sync_channel(BACKLOG);
    let drawing = Some(std::thread::spawn(move || draw(&received, anstream::AutoStream::always(std::io::stderr()))));
    Some((Arc::new(Terminal(news.clone())), Line { news, drawing }))
}

impl Screen for Terminal {
    fn progress(&self, progress: Progress) {
        let _ = self.0.try_send(ScreenUpdate::Progress(progress));
    }

    fn command_printed(&self, bytes: &[u8]) {
        let _ = self.0.send(ScreenUpdate::Printed(bytes.to_vec()));
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        let _ = self.news.send(ScreenUpdate::End);
        let _ = self.drawing.take().map(JoinHandle::join);
    }
}

fn draw(news: &Receiver<ScreenUpdate>, mut terminal: impl Write) {
    // The command's unfinished line may be a prompt, so it is left alone.
    let mut is_mid_line = false;
    for news in news {
        let erase = if is_mid_line { &[] } else { ERASE };
        let bytes = match &news {
            ScreenUpdate::Progress(_) if is_mid_line => continue,
            ScreenUpdate::Progress(progress) => line(progress).into_bytes(),
            ScreenUpdate::Printed(bytes) => {
                is_mid_line = !bytes.ends_with(b"\n");
                bytes.clone()
            }
            ScreenUpdate::End => b"\n".repeat(is_mid_line.into()),
        };
        // The run goes on without a terminal.
        let _ = terminal.write_all(&[erase, &bytes].concat());
        if matches!(news, ScreenUpdate::End) {
            return;
        }
    }
}

fn line(Progress { phase, elapsed, left, waiting, counts }: &Progress) -> String {
    let left = left.map(|left| format!(", {:.0} s left", left.as_secs_f64().ceil())).unwrap_or_default();
    let kinds = counts.failures.iter().map(|(kind, number)| times(*number, kind)).join(", ");
    let kinds = if kinds.is_empty() { kinds } else { format!(" ({kinds})") };
    let (phase, p99) = (phase_name(*phase), milliseconds(counts.latency_ms.map(|latency| latency.p99)));
    let (elapsed, failed) = (elapsed.as_secs(), share(counts));
    let line = format!("{elapsed} s: {phase}{left} · {failed} failed{kinds} · p99 {p99} · {waiting} waiting");
    let width = terminal_size::terminal_size_of(std::io::stderr()).map_or(80, |(width, _)| width.0.into());
    line.chars().take(usize::saturating_sub(width, 1)).collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use whatif_prove::{Counts, Phase};

    use super::*;

    #[test]
    fn the_line_never_overwrites_a_prompt() {
        let (elapsed, left, counts) = (Duration::from_secs(7), None, Counts::default);
        let progress =
            || ScreenUpdate::Progress(Progress { phase: Phase::Command, elapsed, left, waiting: 0, counts: counts() });
        let printed = |text: &str| ScreenUpdate::Printed(text.into());
        let (send, news) = sync_channel(8);
        for news in [progress(), printed("Sure? "), progress(), printed("done\n"), progress(), ScreenUpdate::End] {
            send.send(news).unwrap();
        }
        let mut screen = Vec::new();
        draw(&news, &mut screen);
        let parts: Vec<_> =
            str::from_utf8(&screen).unwrap().split("\r\x1b[K").map(|it| it.split(':').next().unwrap()).collect();
        assert_eq!(parts, ["", "7 s", "Sure? done\n", "7 s", ""]);
    }
}

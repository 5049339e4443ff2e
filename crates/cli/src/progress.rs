//! A progress bar on standard error, for slow work on a terminal.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use whatif_api::Progress;

/// Quicker work shows no bar at all.
const PATIENCE: Duration = Duration::from_millis(300);
const FRAME: Duration = Duration::from_millis(80);

/// Runs `work`, and shows its progress under `label` until it ends.
pub fn show<T>(label: &'static str, work: impl FnOnce(&Arc<Progress>) -> T) -> T {
    let progress = &Arc::<Progress>::default();
    if !std::io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel();
        scope.spawn(move || draw(label, progress, &ended));
        work(progress)
    })
}

fn draw(label: &'static str, progress: &Progress, ended: &Receiver<()>) {
    let bar = ProgressBar::no_length().with_message(label);
    let mut wait = PATIENCE;
    while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        let (done, total) = progress.get();
        let template = if total == 0 { "{spinner} {msg}" } else { "{spinner} {msg} {bar:30} {human_pos}/{human_len}" };
        bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
        bar.update(|state| {
            state.set_len(total.max(done));
            state.set_pos(done);
        });
        wait = FRAME;
    }
    if wait == FRAME {
        bar.finish_and_clear();
    }
}

//! Takes a run through its phases.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use tokio::process::Child;
use tokio::time::{Instant, sleep, sleep_until};

use crate::load::Load;
use crate::run::{CommandRun, Phase, Run, seconds};
use crate::system::Interrupts;
use crate::tally::Counter;
use crate::{Error, Plan, Progress, Screen, Span, command};

const FRAME: Duration = Duration::from_millis(200);
/// A terminal sends Ctrl-C to the command too, and many programs take a second one as an order to stop untidily.
const TIME_TO_STOP: Duration = Duration::from_secs(1);

struct Conductor {
    load: Load,
    screen: Option<Arc<dyn Screen>>,
    next_frame: Duration,
    interrupts: Interrupts,
    interrupted: bool,
    /// The end of the load so far.
    reached: Duration,
}

pub(crate) async fn conduct(plan: &Plan, screen: Option<Arc<dyn Screen>>) -> Result<(Run, Instant), Error> {
    let (load, interrupts) = (Load::new(plan).await?, Interrupts::listen()?);
    let started_at = format!("{:.3}", jiff::Timestamp::now());
    let (next_frame, reached) = Default::default();
    let mut conductor = Conductor { load, screen, next_frame, interrupts, interrupted: false, reached };
    let command = match &plan.span {
        Span::Duration(duration) => {
            conductor.send(Phase::Load, *duration, None).await;
            None
        }
        Span::Command { words, baseline, tail } => Some(conductor.around(words, *baseline, *tail).await?),
    };
    tokio::select! {
        () = conductor.load.drain() => {}
        () = conductor.interrupts.next() => conductor.interrupted = true,
    }
    let Conductor { load: Load { tally, began, .. }, interrupted, reached, .. } = conductor;
    let run = Run {
        started_at,
        method: plan.request.method.to_string(),
        url: plan.request.public_url(),
        rate: plan.rate.get(),
        connections: plan.connections,
        http2: plan.http2,
        accepted: plan.accepted.clone(),
        timeout_seconds: seconds(plan.timeout),
        seconds: seconds(reached),
        interrupted,
        command,
        longest_lag_seconds: seconds(tally.longest_lag),
        total: tally.total.read(),
        keep_alive: tally.keep_alive.read(),
        fresh: tally.fresh.read(),
        phases: tally.phases.iter().map(|(phase, counter)| (*phase, counter.read())).collect(),
        timeline: tally.timeline.iter().map(Counter::read).collect(),
        details: tally.details,
        events: None,
    };
    Ok((run, began))
}

impl Conductor {
    async fn around(&mut self, words: &[OsString], baseline: Duration, tail: Duration) -> Result<CommandRun, Error> {
        let mut record = CommandRun { name: command::public_name(words), started: None, ended: None, exit_code: None };
        self.send(Phase::Baseline, baseline, None).await;
        if !self.baseline_works().await {
            return Ok(record);
        }
        let mut child = command::start(words, self.screen.as_ref())?;
        record.started = Some(seconds(self.load.began.elapsed()));
        self.send(Phase::Command, Duration::MAX, Some(&mut child)).await;
        if self.interrupted {
            self.stop(&mut child).await;
        }
        record.exit_code = child.wait().await?.code();
        record.ended = Some(seconds(self.load.began.elapsed()));
        self.send(Phase::Tail, tail, None).await;
        Ok(record)
    }

    /// Nobody wants a node drained for a run with a wrong URL. The load goes on while slow answers are awaited.
    async fn baseline_works(&mut self) -> bool {
        let baseline = self.load.issued;
        while !self.interrupted {
            let counts = &self.load.tally.total.counts;
            if baseline == 0 || counts.requests > counts.failed {
                return true;
            } else if counts.failed >= baseline {
                break;
            }
            self.send(Phase::Baseline, Duration::from_millis(10), None).await;
        }
        false
    }

    /// Sends load for this long, or until `child` ends or the user interrupts.
    async fn send(&mut self, phase: Phase, duration: Duration, mut child: Option<&mut Child>) {
        let mut end = self.reached.saturating_add(duration);
        while !self.interrupted && self.reached < end {
            let wake = self.load.began + self.load.next_due().min(end).min(self.next_frame);
            let exit = async { Some(child.as_mut()?.wait().await) };
            tokio::select! {
                biased;
                () = self.interrupts.next() => self.interrupted = true,
                Some(_) = exit => end = self.load.began.elapsed(),
                () = sleep_until(wake) => {}
            }
            self.reached = self.load.began.elapsed().min(end);
            self.load.send_until(self.reached, phase);
            if self.reached >= self.next_frame {
                self.next_frame = self.reached + FRAME;
                self.show(phase, (end < Duration::MAX).then(|| end - self.reached));
            }
        }
    }

    fn show(&self, phase: Phase, left: Option<Duration>) {
        if let Some(screen) = &self.screen {
            let (elapsed, waiting) = (self.reached, self.load.in_flight());
            screen.progress(Progress { phase, elapsed, left, waiting, counts: self.load.tally.total.read() });
        }
    }

    /// Passes the interrupt on. Only a second one kills the command.
    async fn stop(&mut self, child: &mut Child) {
        let mut is_told = false;
        loop {
            tokio::select! {
                _ = child.wait() => return,
                () = sleep(TIME_TO_STOP), if !is_told => {
                    self.interrupts.pass_on(child);
                    is_told = true;
                }
                () = self.interrupts.next() => return drop(child.start_kill()),
            }
        }
    }
}

//! The open loop: request number n is due at n / rate seconds, whatever became of those before it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::Instant;

use crate::client::{Client, LANES};
use crate::fault::{Fault, FaultKind};
use crate::tally::{Sample, Tally};
use crate::{Connections, Error, Phase, Plan, system};

/// Bounds memory and sockets when the service hangs.
const MAX_IN_FLIGHT: u64 = 10_000;
/// A request that is this late is not sent: after a stall, catching up would hit the service with a burst.
const MAX_LAG: Duration = Duration::from_secs(5);

pub(crate) struct Load {
    client: Arc<Client>,
    rate: u32,
    connections: Connections,
    timeout: Duration,
    pub began: Instant,
    pub issued: u64,
    pub tally: Tally,
    report: UnboundedSender<Sample>,
    samples: UnboundedReceiver<Sample>,
}

impl Load {
    pub async fn new(plan: &Plan) -> Result<Self, Error> {
        let client = Arc::new(Client::new(plan).await?);
        system::allow_open_files(MAX_IN_FLIGHT + 200);
        let follower = client.clone();
        tokio::spawn(async move { follower.dialer.follow_name().await });
        let ((report, samples), rate) = (unbounded_channel(), plan.rate.get());
        let (connections, timeout, tally) = (plan.connections, plan.timeout, Tally::new(rate));
        Ok(Self { client, rate, connections, timeout, began: Instant::now(), issued: 0, tally, report, samples })
    }

    pub fn next_due(&self) -> Duration {
        Duration::from_secs(self.issued) / self.rate
    }

    pub fn in_flight(&self) -> u64 {
        self.issued - self.tally.total.counts.requests
    }

    /// Sends all that are due before `end`, and counts all that have ended.
    pub fn send_until(&mut self, end: Duration, phase: Phase) {
        while let Ok(sample) = self.samples.try_recv() {
            self.tally.add(sample);
        }
        while self.next_due() < end {
            self.send(phase);
            self.issued += 1;
        }
    }

    /// Waits for every answer, which takes the timeout at most.
    pub async fn drain(&mut self) {
        while self.in_flight() > 0
            && let Some(sample) = self.samples.recv().await
        {
            self.tally.add(sample);
        }
    }

    fn send(&self, phase: Phase) {
        let lane = match self.connections {
            Connections::KeepAlive => Some(self.issued),
            Connections::Mixed => self.issued.is_multiple_of(2).then_some(self.issued / 2),
            Connections::Fresh => None,
        };
        let lane = lane.map(|turn| (turn % LANES as u64) as usize);
        let (due, second) = (self.began + self.next_due(), self.next_due().as_secs() as usize);
        let (client, report, timeout) = (self.client.clone(), self.report.clone(), self.timeout);
        let is_crowded = self.in_flight() >= MAX_IN_FLIGHT;
        tokio::spawn(async move {
            let lag = due.elapsed();
            let fault = if lag > MAX_LAG {
                Some(Fault::new(FaultKind::Unsent, format_args!("the load fell over {} s behind", MAX_LAG.as_secs())))
            } else if is_crowded {
                Some(Fault::new(FaultKind::Unsent, format_args!("{MAX_IN_FLIGHT} requests were waiting already")))
            } else {
                tokio::time::timeout(timeout, client.send(lane)).await.unwrap_or(Err(FaultKind::Timeout.into())).err()
            };
            // Nobody listens after a second interrupt.
            let _ = report.send(Sample { second, phase, is_fresh: lane.is_none(), lag, latency: due.elapsed(), fault });
        });
    }
}

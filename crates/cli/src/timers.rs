//! The flags that say what a spec does not show of a shutdown.

use std::time::Duration;

use whatif_api::change::ChangeFailOn;
use whatif_api::timers::{Timers, TrafficSettings};

use crate::failure::Failure;
use crate::flags::one_of;
use crate::settings::Settings;

pub fn seconds(text: &str) -> Result<u32, &'static str> {
    let duration = crate::connection::duration(text)?;
    match duration.subsec_nanos() {
        0 => duration.as_secs().try_into().map_err(|_| "that is too long"),
        _ => Err("give whole seconds"),
    }
}

pub fn seconds_rounded_up(time: Duration) -> u32 {
    time.as_secs_f64().ceil() as u32
}

/// For `traffic`, and for the questions about a change.
#[derive(clap::Args)]
#[command(next_help_heading = "Traffic")]
pub struct RoutingFlags {
    /// For how long a deleted pod still gets requests [default: 2, or 20 behind a load balancer]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    routing_delay: Option<u32>,

    /// How long a load balancer takes to use a new pod [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    registration_delay: Option<u32>,
}

impl RoutingFlags {
    /// With those of the settings file.
    pub fn settings(&self, more: Timers, file: &Settings) -> Result<TrafficSettings, Failure> {
        let file = file.traffic.clone();
        let timers = Timers { routing_delay: self.routing_delay, registration_delay: self.registration_delay, ..more };
        let settings = TrafficSettings { timers: timers.or(file.timers), ..file };
        Ok(settings.validate().map(|()| settings)?)
    }
}

/// For the questions about a change.
#[derive(clap::Args)]
#[command(next_help_heading = "Traffic")]
pub struct DowntimeFlags {
    /// Say no if requests would fail
    #[arg(long, value_name = "WHAT", value_parser = one_of(&[("downtime", ChangeFailOn::Downtime)]))]
    pub fail_on: Option<ChangeFailOn>,

    #[command(flatten)]
    routing: RoutingFlags,
}

impl DowntimeFlags {
    pub fn settings(&self, flags: &crate::flags::Flags) -> Result<TrafficSettings, Failure> {
        self.routing.settings(Timers::default(), &Settings::find(flags.config.as_deref(), &[])?)
    }
}

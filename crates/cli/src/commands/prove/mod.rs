//! `whatif prove`.

mod answer;
mod describe;
mod screen;
mod timeline;

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use whatif_live::Observer;
use whatif_prove::saved::{self, Destination};
use whatif_prove::{Connections, Event, Plan, Request, Run, Span, Trust};

pub(super) use self::answer::Proof;
use crate::commands::prelude::*;
use crate::connection::duration;

const EXAMPLES: &str = "\
Examples:
  whatif prove https://shop.example.com/cart -- kubectl drain n1 --ignore-daemonsets
  whatif prove https://shop.example.com --duration 1m --rate 200
  whatif prove https://shop.example.com --context prod -n shop --save before.json -- ./deploy
  whatif prove --show after.json --compare before.json

The load and the command are real. A cluster is watched only if --context or --kubeconfig names one.
Exit code: 0 only if load was sent, none of it failed, and the command succeeded.";

const CONNECTIONS: &[(&str, Connections)] =
    &[("mixed", Connections::Mixed), ("keep-alive", Connections::KeepAlive), ("fresh", Connections::Fresh)];
const DEFAULT_DURATION: Duration = Duration::from_secs(30);
const MAX_DURATION: Duration = Duration::from_secs(24 * 3600);
const MAX_BODY: u64 = 32 << 20;

/// Do requests fail? Send real load to a URL while a command runs, and count
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    load: Load,

    /// Keep the run in this file, without headers, body or credentials
    #[arg(long, value_name = "FILE", conflicts_with = "show")]
    save: Option<PathBuf>,

    /// Set this saved run beside the new one
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,

    /// Send nothing, and show this saved run
    #[arg(long, value_name = "FILE", conflicts_with = "Load")]
    show: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Load {
    /// Where the requests go
    #[arg(required_unless_present = "show")]
    url: Option<String>,

    /// What to run meanwhile, with no shell
    #[arg(last = true)]
    command: Vec<OsString>,

    /// Requests a second, sent whether or not earlier ones were answered
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rate: u32,

    /// For how long to send load, when there is no command [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = some_time, conflicts_with = "command")]
    duration: Option<Duration>,

    /// For how long to send load before the command starts
    #[arg(long, value_name = "TIME", value_parser = time, default_value = "5s", requires = "command")]
    baseline: Duration,

    /// For how long to send load after the command ends
    #[arg(long, value_name = "TIME", value_parser = time, default_value = "30s", requires = "command")]
    tail: Duration,

    /// When to give up on one request
    #[arg(long, value_name = "TIME", value_parser = some_time, default_value = "10s")]
    timeout: Duration,

    /// Keep connections, open a fresh one for each request, or do each for half
    #[arg(long, value_name = "HOW", value_parser = one_of(CONNECTIONS), default_value = "mixed")]
    connections: Connections,

    /// Speak HTTP/2, and never HTTP/1.1
    #[arg(long)]
    http2: bool,

    /// The HTTP method [default: GET, or POST with a body]
    #[arg(short = 'X', long)]
    method: Option<String>,

    /// A header as 'Name: value', or @FILE with one to a line; repeatable
    #[arg(short = 'H', long, value_name = "HEADER")]
    header: Vec<String>,

    /// The body of each request
    #[arg(long, value_name = "TEXT", conflicts_with = "body_file")]
    body: Option<String>,

    /// The body, from a file
    #[arg(long, value_name = "FILE")]
    body_file: Option<PathBuf>,

    /// Statuses that succeed besides 2xx, such as 301,404, and the codes of warnings to take as settled
    #[arg(long, value_name = "STATUS", value_delimiter = ',')]
    accept: Vec<String>,

    /// Connect here, and keep the URL's name for the Host header and TLS
    #[arg(long, value_name = "HOST:PORT")]
    connect_to: Option<String>,

    /// Trust only the certificate authorities in this PEM file for the URL
    #[arg(long, value_name = "FILE")]
    cacert: Option<PathBuf>,

    /// Do not check the URL's certificate
    #[arg(long, conflicts_with = "cacert")]
    insecure: bool,
}

impl From<whatif_prove::Error> for Failure {
    fn from(error: whatif_prove::Error) -> Self {
        Self::Other(error.to_string())
    }
}

impl Args {
    pub fn run(self, flags: &Flags) -> Result<Verdict, Failure> {
        refuse_idle_flags(flags)?;
        let codes = self.load.accept.iter().filter(|text| !is_number(text));
        let accepted = &session::accepted(codes, &session::settings(flags)?)?;
        let before = self.compare.as_deref().map(saved::read).transpose()?;
        let destination = self.save.as_deref().map(Destination::check).transpose()?;
        if destination.as_ref().zip(self.compare.as_ref()).is_some_and(|(destination, other)| destination.is(other)) {
            return Err(Failure::usage("--save would replace the run that --compare reads: give it another name"));
        }
        let (run, gaps) = match &self.show {
            Some(path) => (saved::read(path)?, Vec::new()),
            None => measure(&self.load.plan()?, flags)?,
        };
        // A run cannot simply be made again, so it is saved and shown even if the other fails.
        let saved = destination.map(|destination| destination.save(&run)).transpose();
        let weighing = whatif_api::Weighing { strict: flags.strict, accepted, is_description: false };
        let (own, answer) = (run.verdict(), answer::of(run, before, &gaps, weighing));
        let shown = match flags.output {
            Format::Json | Format::Yaml => {
                let verdict = answer.verdict;
                output::print_data(&answer.recast(own, |proof| proof), flags.output)
                    .map(|()| verdict)
                    .map_err(Failure::writing)
            }
            _ => session::print(flags, &answer),
        };
        saved?;
        shown
    }
}

impl Load {
    fn plan(self) -> Result<Plan, Failure> {
        let method = if self.body.is_some() || self.body_file.is_some() { "POST" } else { "GET" };
        let body = match &self.body_file {
            Some(path) => read_body(path)?,
            None => self.body.unwrap_or_default().into_bytes(),
        };
        let (method, url) = (self.method.as_deref().unwrap_or(method), self.url.unwrap_or_default());
        Ok(Plan {
            request: Request::new(method, &url, &headers(self.header)?, body)?,
            rate: NonZeroU32::new(self.rate).expect("the flag's range starts at 1"),
            span: match self.command {
                words if words.is_empty() => Span::Duration(self.duration.unwrap_or(DEFAULT_DURATION)),
                words => Span::Command { words, baseline: self.baseline, tail: self.tail },
            },
            connections: self.connections,
            http2: self.http2,
            timeout: self.timeout,
            accepted: self.accept.iter().filter(|text| is_number(text)).map(|text| status(text)).try_collect()?,
            trust: if self.insecure { Trust::Anyone } else { self.cacert.map_or(Trust::System, Trust::Authority) },
            connect_to: self.connect_to,
        })
    }
}

/// Gives the run, and why its events may be incomplete.
fn measure(plan: &Plan, flags: &Flags) -> Result<(Run, Vec<String>), Failure> {
    let observer = flags.connection.names_a_cluster().then(|| observe(flags)).transpose()?;
    let (screen, _line) = screen::open().unzip();
    let outcome = whatif_prove::prove(plan, screen);
    let observed = observer.map(Observer::finish);
    let (mut run, began) = outcome?;
    let Some(observed) = observed else { return Ok((run, Vec::new())) };
    let event = |change: whatif_live::Change| {
        let at = whatif_prove::seconds(change.at.saturating_duration_since(began));
        Event { at, object: change.object, state: change.state }
    };
    run.events = Some(observed.changes.into_iter().map(event).collect());
    Ok((run, observed.gaps.into_iter().collect()))
}

fn observe(flags: &Flags) -> Result<Observer, Failure> {
    let start = || Observer::start(&flags.connection.connection(), flags.namespace.as_deref());
    progress::show("Reading the pods", |_| start()).map_err(|error| match error {
        whatif_live::Error::Status { code: 403, message, .. } => {
            Failure::usage(format!("{message}. Name a namespace that you may read with -n, or name no cluster"))
        }
        error => error.into(),
    })
}

/// Common flags that would do nothing here, although they look as if they might.
fn refuse_idle_flags(flags: &Flags) -> Result<(), Failure> {
    let (cluster, is_watched) = (flags.connection.connection(), flags.connection.names_a_cluster());
    Err(Failure::usage(match () {
        () if !flags.is_live() => {
            "`prove` sends real load, and has no use for --snapshot or --demo. See `whatif traffic`"
        }
        () if !flags.scenario.with.is_empty()
            || !flags.scenario.add_nodes.is_empty()
            || flags.scenario.trials.is_some() =>
        {
            "`prove` measures what really runs, so --with, --add-nodes and --trials cannot apply"
        }
        () if is_watched => return Ok(()),
        () if cluster.insecure_skip_tls_verify || cluster.certificate_authority.is_some() => {
            "that TLS flag is for a cluster, and none is named. For the URL, use --cacert or --insecure"
        }
        () if cluster.token.is_some() || cluster.user.is_some() => {
            "--token and --user are for a cluster, and none is named. For the URL, use -H 'Authorization: …'"
        }
        () if cluster.request_timeout.is_some() => "--request-timeout is for a cluster. For the URL, use --timeout",
        () if flags.namespace.is_some() => "-n narrows the cluster's events: name the cluster too, with --context",
        () => return Ok(()),
    }))
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn status(text: &str) -> Result<u16, Failure> {
    let status = text.parse().ok().filter(|status| (100..600).contains(status));
    status.ok_or_else(|| Failure::usage(format!("--accept: {text:?} is not a status from 100 to 599")))
}

fn headers(flags: Vec<String>) -> Result<Vec<String>, Failure> {
    let mut headers = Vec::new();
    for flag in flags {
        match flag.strip_prefix('@') {
            Some(path) => {
                let text = session::text_file(path.as_ref(), "--header")?;
                let lines = text.lines().filter(|line| !line.trim().is_empty());
                headers.extend(lines.map(str::to_owned));
            }
            None => headers.push(flag),
        }
    }
    Ok(headers)
}

fn read_body(path: &Path) -> Result<Vec<u8>, Failure> {
    use std::io::Read;
    let fail = |why: String| Failure::usage(format!("--body-file: cannot read {}: {why}", path.display()));
    let mut body = Vec::new();
    let size = std::fs::File::open(path).and_then(|file| file.take(MAX_BODY + 1).read_to_end(&mut body));
    match size.map_err(|error| fail(error.to_string()))? as u64 {
        ..=MAX_BODY => Ok(body),
        _ => Err(fail(format!("it is over {} MiB", MAX_BODY >> 20))),
    }
}

fn time(text: &str) -> Result<Duration, &'static str> {
    Some(duration(text)?).filter(|time| *time <= MAX_DURATION).ok_or("the longest is 24h")
}

fn some_time(text: &str) -> Result<Duration, &'static str> {
    Some(time(text)?).filter(|time| *time >= Duration::from_millis(1)).ok_or("it must be more than zero")
}

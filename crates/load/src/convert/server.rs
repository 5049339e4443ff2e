//! A server's timers, from a container's command, arguments and environment. None of that text reaches the model.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use whatif_model::Program::{
    self, Gunicorn, Hypercorn, IngressNginx, Nginx, Node, OpenShiftRouter, Proxy, SpringBoot, Traefik, Uvicorn,
};
use whatif_model::{Seconds, Server, parse_duration};

use self::Timer::{Delay, Graceful, GracefulMillis, KeepAlive, KeepAliveMillis, ListenerDelay, ListenerGraceful};
use super::json::Json;

/// A larger number is no timer, and may be something that a snapshot must not keep.
pub(super) const MAX_DURATION: Seconds = 24 * 3600;

/// A program that we do not know may count in milliseconds.
const MAX_GUESSED_DELAY: Seconds = 600;

const COMMANDS: [(&str, Program); 9] = [
    ("gunicorn", Gunicorn),
    ("uvicorn", Uvicorn),
    ("hypercorn", Hypercorn),
    ("nginx", Nginx),
    ("node", Node),
    ("npm", Node),
    ("envoy", Proxy),
    ("traefik", Traefik),
    ("nginx-ingress-controller", IngressNginx),
];

/// The end of an image's name, without its tag.
const IMAGES: [(&str, Program); 12] = [
    ("nginx", Nginx),
    ("nginx-unprivileged", Nginx),
    ("openresty", Nginx),
    ("node", Node),
    ("envoy", Proxy),
    ("traefik", Traefik),
    ("proxyv2", Proxy),
    ("linkerd/proxy", Proxy),
    ("oauth2-proxy", Proxy),
    ("cloud-sql-proxy", Proxy),
    ("gce-proxy", Proxy),
    ("pgbouncer", Proxy),
];

const VARIABLE_PREFIXES: [(&str, Program); 7] = [
    ("GUNICORN_", Gunicorn),
    ("UVICORN_", Uvicorn),
    ("SPRING_", SpringBoot),
    ("TRAEFIK_ENTRYPOINTS_", Traefik),
    ("ROUTER_CANONICAL_HOSTNAME", OpenShiftRouter),
    ("ISTIO_META_", Proxy),
    ("LINKERD2_PROXY_", Proxy),
];

/// Variables that hold more arguments.
const ARGUMENT_VARIABLES: [&str; 5] =
    ["GUNICORN_CMD_ARGS", "JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "PROXY_CONFIG"];

#[derive(Clone, Copy)]
enum Timer {
    Delay,
    Graceful,
    KeepAlive,
    /// These two take a bare number as milliseconds.
    GracefulMillis,
    KeepAliveMillis,
    /// These two are set for each listener. The first to close counts, and the last to finish.
    ListenerDelay,
    ListenerGraceful,
}

/// Options and variables by their letters alone, so that `--a-b`, `a.b` and `A_B` are one. With a program, the name
/// counts only for that program.
const SETTINGS: [(&str, Timer, Option<Program>); 21] = [
    ("gracefultimeout", Graceful, Some(Gunicorn)),
    ("keepalive", KeepAlive, Some(Gunicorn)),
    ("gracefultimeout", Graceful, Some(Hypercorn)),
    ("keepalive", KeepAlive, Some(Hypercorn)),
    ("timeoutgracefulshutdown", Graceful, None),
    ("timeoutkeepalive", KeepAlive, None),
    ("uvicorntimeoutgracefulshutdown", Graceful, None),
    ("uvicorntimeoutkeepalive", KeepAlive, None),
    ("workershutdowntimeout", Graceful, Some(Nginx)),
    ("keepalivetimeout", KeepAlive, Some(Nginx)),
    ("keepalivetimeout", KeepAliveMillis, Some(Node)),
    ("springlifecycletimeoutpershutdownphase", GracefulMillis, None),
    ("servertomcatkeepalivetimeout", KeepAliveMillis, None),
    ("servernettyidletimeout", KeepAliveMillis, None),
    ("quarkusshutdowntimeout", Graceful, None),
    ("quarkushttpidletimeout", KeepAlive, None),
    ("shutdowngraceperiod", Delay, Some(IngressNginx)),
    ("shutdownwaitperiod", Delay, None),
    ("waitbeforeshutdown", Delay, None),
    ("linkerd2proxyshutdowngraceperiod", Graceful, Some(Proxy)),
    ("terminationdrainduration", Delay, Some(Proxy)),
];

/// The same, by the end of the name: programs put their own name, or that of a listener, in front.
const ENDINGS: [(&str, Timer, Option<Program>); 7] = [
    ("shutdowndelay", Delay, None),
    ("shutdowndelayduration", Delay, None),
    ("shutdowndelayseconds", Delay, None),
    ("minsigtermdelay", Delay, Some(Proxy)),
    ("maxsigtermdelay", Graceful, Some(Proxy)),
    ("lifecyclerequestacceptgracetimeout", ListenerDelay, None),
    ("lifecyclegracetimeout", ListenerGraceful, None),
];

/// A value that is only looked into when its container has not been seen lately, so that replicas pay next to nothing.
#[derive(Default)]
pub(crate) struct Unread<'a>(&'a str);

impl<'de: 'a, 'a> Deserialize<'de> for Unread<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Self(raw.get()))
    }
}

impl Hash for Unread<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<'a> Unread<'a> {
    pub(super) fn is_absent(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn value(&self) -> serde_json::Value {
        if self.is_absent() { serde_json::Value::Null } else { serde_json::from_str(self.0).unwrap_or_default() }
    }

    pub(super) fn items(&self) -> Vec<Json<'a>> {
        if self.is_absent() { Vec::new() } else { serde_json::from_str(self.0).unwrap_or_default() }
    }
}

pub(super) fn server(image: &str, command: &Unread<'_>, args: &Unread<'_>, env: &Unread<'_>) -> Server {
    let (command, args, env) = (command.items(), args.items(), env.items());
    let env: Vec<(&str, &str)> =
        env.iter().filter_map(|it| Some((it.get("name")?.text(), it.get("value").map_or("", Json::text)))).collect();
    let line: Vec<&str> = command.iter().chain(&args).flat_map(|argument| words(argument.text())).collect();
    let held = env.iter().filter(|(name, _)| ARGUMENT_VARIABLES.contains(name)).flat_map(|(_, value)| words(value));
    let options: Vec<&str> = held.chain(line.iter().copied()).collect();

    let mut server = Server { program: program(image, &line, &env), ..Server::default() };
    let (mut is_sync, mut has_threads, mut is_immediate) = (false, false, false);
    let (mut exits_when_idle, mut least_drain) = (false, None);
    // A later setting wins, and the command line outranks the environment.
    let settings = env.iter().copied().chain(options.windows(2).map(|pair| (pair[0], pair[1])));
    for (name, value) in settings.map(|(name, value)| (name.strip_prefix("-D").unwrap_or(name), value)) {
        let applies = |only: Option<Program>| only.is_none() || only == server.program;
        let exact = SETTINGS.iter().find(|(known, _, only)| applies(*only) && spells(name, known));
        let by_ending = || ENDINGS.iter().find(|(end, _, only)| applies(*only) && ends_in(name, end));
        if let Some((_, timer, _)) = exact.or_else(by_ending) {
            let seconds = |is_millis| seconds(expanded(value, &env), is_millis);
            match timer {
                Delay => {
                    server.shutdown_delay = seconds(false).filter(|it| exact.is_some() || *it <= MAX_GUESSED_DELAY)
                }
                ListenerDelay => server.shutdown_delay = server.shutdown_delay.into_iter().chain(seconds(false)).min(),
                ListenerGraceful => server.graceful_timeout = server.graceful_timeout.max(seconds(false)),
                Graceful | GracefulMillis => server.graceful_timeout = seconds(matches!(timer, GracefulMillis)),
                KeepAlive | KeepAliveMillis => server.keep_alive = seconds(matches!(timer, KeepAliveMillis)),
            }
        } else if name == "-k" || name == "--worker-class" {
            is_sync = value == "sync";
        } else if name == "--threads" {
            has_threads = value != "1";
        } else if name.trim_end_matches(':') == super::mesh::EXIT_WHEN_IDLE {
            exits_when_idle = value == "true";
        } else if name.trim_end_matches(':') == super::mesh::LEAST_DRAIN {
            least_drain = seconds(value, false);
        } else if spells(name, "servershutdown") {
            is_immediate = value.eq_ignore_ascii_case("immediate");
        }
    }
    if server.program == Some(Gunicorn) && is_sync && !has_threads {
        server.keep_alive = Some(0);
    }
    if is_immediate {
        server.graceful_timeout = Some(0);
    }
    if exits_when_idle { super::mesh::until_idle(least_drain).or(server) } else { server }
}

/// Splits arguments, scripts and JSON alike, so that a setting's name and its value are neighbours.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "=;,\"'\\".contains(c));
    words.filter(|word| !word.is_empty() && *word != ":")
}

fn letters_of(name: &str) -> impl DoubleEndedIterator<Item = u8> {
    name.bytes().filter(|b| !b"-_.:".contains(b)).map(|b| b.to_ascii_lowercase())
}

fn spells(name: &str, letters: &str) -> bool {
    name.len() >= letters.len() && letters_of(name).eq(letters.bytes())
}

fn ends_in(name: &str, letters: &str) -> bool {
    name.len() >= letters.len() && letters_of(name).rev().take(letters.len()).eq(letters.bytes().rev())
}

fn program(image: &str, line: &[&str], env: &[(&str, &str)]) -> Option<Program> {
    let of_word = |(at, word): (usize, &&str)| {
        if word.starts_with("--spring.") || word.starts_with("-Dspring.") {
            return Some(SpringBoot);
        }
        let program = COMMANDS.iter().find(|(name, _)| word.rsplit('/').next() == Some(name))?.1;
        // As the value of an option, such a word names something else.
        let is_value = at > 0 && line[at - 1].starts_with("--") && line[at - 1] != "--";
        (!is_value).then_some(program)
    };
    let of_variable =
        |(name, _): &(&str, &str)| VARIABLE_PREFIXES.iter().find(|it| name.starts_with(it.0)).map(|it| it.1);
    let name = image.split('@').next().unwrap_or(image);
    let name = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(name, |(name, _)| name);
    let is_named = |end: &str| name.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    let of_image = || IMAGES.iter().find(|(end, _)| is_named(end)).map(|(_, program)| *program);
    line.iter().enumerate().find_map(of_word).or_else(|| env.iter().find_map(of_variable)).or_else(of_image)
}

/// The value of `$(NAME)`, `${NAME}` or `$NAME`, which is empty unless the spec has it.
fn expanded<'a>(value: &'a str, env: &[(&str, &'a str)]) -> &'a str {
    let Some(reference) = value.strip_prefix('$') else { return value };
    let name = reference.trim_matches(['(', ')', '{', '}']).split(':').next();
    env.iter().rfind(|(known, _)| Some(*known) == name).map_or("", |(_, value)| value)
}

pub(super) fn seconds(text: &str, is_millis: bool) -> Option<Seconds> {
    let whole = |digits: &str| digits.parse::<u32>().ok().map(Seconds::from);
    // Rounded up, since 0 means that a timer is off.
    let millis = |digits| whole(digits).map(|millis| (millis + 999) / 1000);
    let text = text.to_ascii_lowercase();
    let seconds = match text.strip_suffix("ms") {
        Some(digits) => millis(digits),
        None if whole(&text).is_some() && is_millis => millis(&text),
        None => whole(&text).or_else(|| parse_duration(text.trim_start_matches("pt"))),
    };
    seconds.filter(|seconds| *seconds <= MAX_DURATION)
}

/// `program/delay/graceful/keep-alive`, for a snapshot.
pub(super) fn encode(server: Server) -> String {
    let timers = [server.shutdown_delay, server.graceful_timeout, server.keep_alive];
    let timers = timers.map(|timer| timer.map(|seconds| seconds.to_string()).unwrap_or_default());
    format!("{}/{}", server.program.map_or("", Program::name), timers.join("/"))
}

pub(super) fn decode(text: &str) -> Server {
    let mut parts = text.split('/');
    let name = parts.next();
    let mut timer = || seconds(parts.next()?, false);
    Server {
        program: Program::ALL.into_iter().find(|program| Some(program.name()) == name),
        shutdown_delay: timer(),
        graceful_timeout: timer(),
        keep_alive: timer(),
    }
}

//! Pod Security Admission: the level that a namespace's labels enforce, in the API server's words.

use std::collections::BTreeSet;

use itertools::Itertools;
use whatif_model::words::agree;
use whatif_model::{Container, Labels, Pod, Unstructured, keys};

const VERSION: &str = "pod-security.kubernetes.io/enforce-version";

const CAPABILITIES: &str =
    "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT";
const VOLUMES: &str = "configMap csi downwardAPI emptyDir ephemeral image projected secret";
/// Each with the minor version from which it is allowed.
const SYSCTLS: [(u32, &str); 6] = [
    (0, "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.tcp_syncookies"),
    (0, "net.ipv4.ping_group_range net.ipv4.ip_unprivileged_port_start"),
    (27, "net.ipv4.ip_local_reserved_ports"),
    (
        29,
        "net.ipv4.tcp_keepalive_time net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes",
    ),
    (32, "net.ipv4.tcp_rmem net.ipv4.tcp_wmem"),
    (37, "net.ipv4.tcp_slow_start_after_idle net.ipv4.tcp_notsent_lowat"),
];
const SELINUX_TYPES: [(u32, &str); 2] =
    [(0, "container_t container_init_t container_kvm_t"), (31, "container_engine_t")];

pub(super) struct Level {
    is_restricted: bool,
    /// `None` is the latest.
    pinned: Option<u32>,
}

impl Level {
    /// `None` if nothing is enforced. A label that does not parse counts as the strictest.
    pub fn of(namespace: &Labels) -> Option<Self> {
        let level = namespace.value(keys::POD_SECURITY_LEVEL).filter(|level| *level != "privileged")?;
        let pinned = namespace.value(VERSION).and_then(|version| version.strip_prefix("v1.")?.parse().ok());
        Some(Self { is_restricted: level != "baseline", pinned })
    }

    /// `server` is the API server's minor version, which knows no later rules.
    pub fn violation(&self, pod: &Pod, server: u32) -> Option<String> {
        let subject = Subject { pod, minor: self.pinned.unwrap_or(server).min(server) };
        let found = subject.violations(self.is_restricted);
        let level = if self.is_restricted { "restricted" } else { "baseline" };
        let version = self.pinned.map_or("latest".to_owned(), |minor| format!("v1.{minor}"));
        (!found.is_empty()).then(|| format!("violates PodSecurity \"{level}:{version}\": {found}"))
    }
}

struct Subject<'a> {
    pod: &'a Pod,
    minor: u32,
}

/// The reason, and its detail.
type Found = Option<(&'static str, String)>;

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("\"{name}\"")).join(", ")
}

/// Such as `containers "a", "b"`. `None` for no names.
fn listed<'a>(noun: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let names = names.into_iter().collect_vec();
    (!names.is_empty()).then(|| format!("{noun}{} {}", agree(names.len(), "", "s"), quoted(names)))
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

fn is_confined(profile: &Unstructured) -> bool {
    matches!(profile.at("type").text(), "RuntimeDefault" | "Localhost")
}

type Check<'a> = fn(&Subject<'a>) -> Found;

impl<'a> Subject<'a> {
    /// In upstream's order: the baseline's checks by name, less those that a restricted one replaces, and then those.
    fn violations(&self, is_restricted: bool) -> String {
        let spec = &self.pod.spec.other;
        let restricts = |since: u32| is_restricted && self.minor >= since;
        let is_linux = self.minor < 25 || spec.at("os.name").text() != "windows";
        let has_host_users = self.minor < 35 || spec.at("hostUsers").flag() != Some(false);
        let checks: [(bool, Check<'a>); 19] = [
            (true, Self::app_armor),
            (!restricts(22), Self::default_capabilities),
            (true, Self::host_namespaces),
            (!is_restricted, Self::host_paths),
            (true, Self::host_ports),
            (self.minor >= 34, Self::probe_hosts),
            (true, Self::privileged),
            (has_host_users && !restricts(35), Self::proc_mount),
            (true, Self::selinux),
            (self.minor >= 19 && !is_restricted, Self::unconfined_seccomp),
            (true, Self::sysctls),
            (true, Self::host_process),
            (restricts(8) && is_linux, Self::escalation),
            (restricts(22) && is_linux, Self::dropped_capabilities),
            (restricts(35), Self::proc_mount),
            (is_restricted, Self::volume_types),
            (is_restricted && has_host_users, Self::non_root),
            (restricts(23) && has_host_users, Self::root_user),
            (restricts(19) && is_linux, Self::seccomp),
        ];
        let found = checks.iter().filter(|(applies, _)| *applies).filter_map(|(_, check)| check(self));
        found.map(|(reason, detail)| format!("{reason} ({detail})")).join(", ")
    }

    fn allows(&self, table: &[(u32, &str)], word: &str) -> bool {
        table.iter().any(|(since, list)| self.minor >= *since && has(list, word))
    }

    fn of_pod(&self, field: &str) -> &'a Unstructured {
        self.pod.spec.other.at("securityContext").at(field)
    }

    fn of_containers(&self, field: &'a str) -> impl Iterator<Item = (&'a Container, &'a Unstructured)> + use<'a> {
        self.pod.spec.containers.iter().map(move |it| (it, it.other.at("securityContext").at(field)))
    }

    /// The containers whose security context has a bad value in this field.
    fn containers(&self, field: &'a str, is_bad: impl Fn(&Unstructured) -> bool) -> Option<String> {
        listed("container", self.of_containers(field).filter(|(_, value)| is_bad(value)).map(|(it, _)| &*it.name))
    }

    /// The same, after the pod itself.
    fn setters(&self, field: &'a str, is_bad: impl Fn(&Unstructured) -> bool) -> Option<String> {
        let pod = is_bad(self.of_pod(field)).then(|| "pod".to_owned());
        pod.into_iter().chain(self.containers(field, is_bad)).reduce(|a, b| format!("{a} and {b}"))
    }

    fn values(&self, field: &'a str) -> impl Iterator<Item = &'a Unstructured> + use<'a> {
        self.of_containers(field).map(|(_, value)| value).chain([self.of_pod(field)]).filter(|it| !it.is_absent())
    }

    fn unconfined(&self, field: &'a str) -> (Option<String>, BTreeSet<&'a str>) {
        let types = self.values(field).filter(|it| !is_confined(it)).map(|it| it.at("type").text());
        (self.setters(field, |it| !it.is_absent() && !is_confined(it)), types.collect())
    }

    fn app_armor(&self) -> Found {
        let (setters, types) = self.unconfined("appArmorProfile");
        let is_allowed = |value: &str| matches!(value, "" | "runtime/default") || value.starts_with("localhost/");
        let annotations = self.pod.annotations.iter().filter(|(key, _)| key.starts_with(keys::APP_ARMOR_PREFIX));
        let annotations =
            annotations.filter(|(_, value)| !is_allowed(value)).map(|(key, value)| format!("{key}={value:?}"));
        let annotations = annotations.sorted().collect_vec();
        let noun = annotations.first().map(|_| agree(annotations.len(), "annotation", "annotations").to_owned());
        let setters = setters.into_iter().chain(noun).reduce(|a, b| format!("{a} and {b}"))?;
        let values = types.into_iter().chain(annotations.iter().map(String::as_str)).collect_vec();
        let reason = agree(values.len(), "forbidden AppArmor profile", "forbidden AppArmor profiles");
        Some((reason, format!("{setters} must not set AppArmor profile type to {}", quoted(values))))
    }

    fn added_capabilities(&self, allowed: &str) -> Option<String> {
        let is_bad = |it: &&Unstructured| !has(allowed, it.text());
        let containers = self.containers("capabilities.add", |list| list.items().iter().any(|it| is_bad(&it)))?;
        let added = self.values("capabilities.add").flat_map(Unstructured::items).filter(is_bad);
        let added = quoted(added.map(Unstructured::text).collect::<BTreeSet<_>>());
        Some(format!("{containers} must not include {added} in securityContext.capabilities.add"))
    }

    fn default_capabilities(&self) -> Found {
        Some(("non-default capabilities", self.added_capabilities(CAPABILITIES)?))
    }

    fn dropped_capabilities(&self) -> Found {
        let keeping = self.containers("capabilities.drop", |list| !list.items().contains(&"ALL".into()));
        let keeping = keeping.map(|it| format!("{it} must set securityContext.capabilities.drop=[\"ALL\"]"));
        let details = keeping.into_iter().chain(self.added_capabilities("NET_BIND_SERVICE"));
        Some(("unrestricted capabilities", details.reduce(|a, b| format!("{a}; {b}"))?))
    }

    fn host_namespaces(&self) -> Found {
        let spec = &self.pod.spec;
        let others = ["hostPID", "hostIPC"].into_iter().filter(|field| spec.other.at(field).flag() == Some(true));
        let shared = spec.host_network.then_some("hostNetwork").into_iter().chain(others);
        Some(("host namespaces", shared.map(|field| format!("{field}=true")).reduce(|a, b| format!("{a}, {b}"))?))
    }

    /// The name and the type of each that is not a claim.
    fn volumes(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.pod.spec.other.at("volumes").items().iter().filter_map(|volume| {
            Some((volume.at("name").text(), &*volume.entries().iter().find(|(key, _)| key != "name")?.0))
        })
    }

    fn host_paths(&self) -> Found {
        Some(("hostPath volumes", listed("volume", self.volumes().filter(|it| it.1 == "hostPath").map(|it| it.0))?))
    }

    fn volume_types(&self) -> Found {
        let (names, types): (Vec<_>, BTreeSet<_>) = self.volumes().filter(|(_, kind)| !has(VOLUMES, kind)).unzip();
        let uses = agree(names.len(), "uses", "use");
        let (volumes, types) = (listed("volume", names)?, listed("restricted volume type", types)?);
        Some(("restricted volume types", format!("{volumes} {uses} {types}")))
    }

    fn host_ports(&self) -> Found {
        let containers = self.pod.spec.containers.iter().filter(|it| it.host_ports().next().is_some()).collect_vec();
        let ports: BTreeSet<_> =
            containers.iter().flat_map(|it| it.host_ports()).map(|it| it.number.to_string()).collect();
        let (uses, noun) = (agree(containers.len(), "uses", "use"), agree(ports.len(), "hostPort", "hostPorts"));
        let containers = listed("container", containers.iter().map(|it| &*it.name))?;
        Some(("hostPort", format!("{containers} {uses} {noun} {}", ports.iter().join(", "))))
    }

    fn probe_hosts(&self) -> Found {
        let handlers = ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop"];
        let all =
            self.pod.spec.containers.iter().cartesian_product(handlers).cartesian_product(["httpGet", "tcpSocket"]);
        let all = all.map(|((it, handler), action)| (&*it.name, it.other.at(handler).at(action).at("host").text()));
        let (names, hosts): (BTreeSet<_>, BTreeSet<_>) = all.filter(|(_, host)| !host.is_empty()).unzip();
        let uses = agree(names.len(), "uses", "use");
        let (containers, hosts) = (listed("container", names)?, listed("probe or lifecycle host", hosts)?);
        Some(("probe or lifecycle host", format!("{containers} {uses} {hosts}")))
    }

    fn privileged(&self) -> Found {
        let containers = self.containers("privileged", |it| it.flag() == Some(true))?;
        Some(("privileged", format!("{containers} must not set securityContext.privileged=true")))
    }

    fn proc_mount(&self) -> Found {
        let is_bad = |it: &Unstructured| !it.is_absent() && it.text() != "Default";
        let containers = self.containers("procMount", is_bad)?;
        let types =
            quoted(self.values("procMount").filter(|it| is_bad(it)).map(Unstructured::text).collect::<BTreeSet<_>>());
        Some(("procMount", format!("{containers} must not set securityContext.procMount to {types}")))
    }

    fn selinux(&self) -> Found {
        let is_bad_type = |kind: &str| !kind.is_empty() && !self.allows(&SELINUX_TYPES, kind);
        let sets = |options: &Unstructured, field: &str| !options.at(field).text().is_empty();
        let is_bad = |it: &Unstructured| is_bad_type(it.at("type").text()) || sets(it, "user") || sets(it, "role");
        let setters = self.setters("seLinuxOptions", is_bad)?;
        let types = self.values("seLinuxOptions").map(|it| it.at("type").text()).filter(|it| is_bad_type(it));
        let set = ["user", "role"].into_iter().filter(|field| self.values("seLinuxOptions").any(|it| sets(it, field)));
        let mut details = listed("type", types.collect::<BTreeSet<_>>())
            .into_iter()
            .chain(set.map(|it| format!("{it} may not be set")));
        Some((
            "seLinuxOptions",
            format!("{setters} set forbidden securityContext.seLinuxOptions: {}", details.join("; ")),
        ))
    }

    fn unconfined_seccomp(&self) -> Found {
        let (setters, types) = self.unconfined("seccompProfile");
        let detail = format!("{} must not set securityContext.seccompProfile.type to {}", setters?, quoted(types));
        Some(("seccompProfile", detail))
    }

    fn seccomp(&self) -> Found {
        self.unconfined_seccomp().or_else(|| {
            let unset = self.unset("seccompProfile")?;
            let detail =
                format!("{unset} must set securityContext.seccompProfile.type to \"RuntimeDefault\" or \"Localhost\"");
            Some(("seccompProfile", detail))
        })
    }

    /// The containers that neither have the field nor take it from the pod.
    fn unset(&self, field: &'a str) -> Option<String> {
        let containers = self.containers(field, Unstructured::is_absent).filter(|_| self.of_pod(field).is_absent())?;
        Some(format!("pod or {containers}"))
    }

    fn sysctls(&self) -> Found {
        let names = self.of_pod("sysctls").items().iter().map(|it| it.at("name").text());
        let names = names.filter(|name| !self.allows(&SYSCTLS, name)).join(", ");
        (!names.is_empty()).then_some(("forbidden sysctls", names))
    }

    fn host_process(&self) -> Found {
        let setters = self.setters("windowsOptions.hostProcess", |it| it.flag() == Some(true))?;
        Some(("hostProcess", format!("{setters} must not set securityContext.windowsOptions.hostProcess=true")))
    }

    fn escalation(&self) -> Found {
        let containers = self.containers("allowPrivilegeEscalation", |it| it.flag() != Some(false))?;
        let detail = format!("{containers} must set securityContext.allowPrivilegeEscalation=false");
        Some(("allowPrivilegeEscalation != false", detail))
    }

    fn non_root(&self) -> Found {
        let detail = match self.setters("runAsNonRoot", |it| it.flag() == Some(false)) {
            Some(setters) => format!("{setters} must not set securityContext.runAsNonRoot=false"),
            None => format!("{} must set securityContext.runAsNonRoot=true", self.unset("runAsNonRoot")?),
        };
        Some(("runAsNonRoot != true", detail))
    }

    fn root_user(&self) -> Found {
        let setters = self.setters("runAsUser", |it| *it == Unstructured::Int(0))?;
        Some(("runAsUser=0", format!("{setters} must not set runAsUser=0")))
    }
}

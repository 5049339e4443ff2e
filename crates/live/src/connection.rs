//! kubectl's connection flags, applied to a kubeconfig or to a pod's service account.

use std::env;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use kube::Config;
use kube::config::{AuthInfo, Cluster, Context, Kubeconfig, NamedAuthInfo, NamedCluster, NamedContext};

use crate::error::Error;

/// Each field is the kubectl flag of that name; `impersonate` is `--as`.
#[derive(Clone, Default)]
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub cluster: Option<String>,
    pub user: Option<String>,
    pub server: Option<String>,
    pub token: Option<String>,
    pub username: Option<String>,
    pub password: Option<String>,
    pub impersonate: Option<String>,
    pub impersonate_groups: Vec<String>,
    pub impersonate_uid: Option<String>,
    pub certificate_authority: Option<PathBuf>,
    pub client_certificate: Option<PathBuf>,
    pub client_key: Option<PathBuf>,
    pub insecure_skip_tls_verify: bool,
    pub tls_server_name: Option<String>,
    pub disable_compression: bool,
    /// For each request. Zero means none, as in kubectl.
    pub request_timeout: Option<Duration>,
}

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

impl Connection {
    /// The namespace that the context names. Nothing is contacted or run.
    pub fn namespace(&self) -> Option<String> {
        self.chosen_context(&self.read_kubeconfig().ok()?).ok()?.namespace
    }

    /// What people call the cluster: its server if that was given, else its context.
    pub fn name(&self) -> String {
        let context = || self.context.clone().or_else(|| self.read_kubeconfig().ok()?.current_context);
        self.server.as_deref().map(without_login).or_else(context).unwrap_or_else(|| "this pod's cluster".to_owned())
    }

    /// The names of the kubeconfig's contexts, sorted. Nothing is contacted or run.
    pub fn contexts(&self) -> Vec<String> {
        let contexts = self.read_kubeconfig().map(|kubeconfig| kubeconfig.contexts).unwrap_or_default();
        let mut names: Vec<_> = contexts.into_iter().map(|named| named.name).collect();
        names.sort();
        names
    }

    /// Stays with the context that is current now, whatever `kubectl config use-context` does later.
    #[must_use]
    pub fn pinned(&self) -> Self {
        let context = self.context.clone().or_else(|| self.read_kubeconfig().ok()?.current_context);
        Self { context, ..self.clone() }
    }

    /// Another context of the same kubeconfig. Addresses and credentials from flags were meant for this one only.
    #[must_use]
    pub fn in_context(&self, context: &str) -> Self {
        Self {
            kubeconfig: self.kubeconfig.clone(),
            context: Some(context.to_owned()),
            impersonate: self.impersonate.clone(),
            impersonate_groups: self.impersonate_groups.clone(),
            impersonate_uid: self.impersonate_uid.clone(),
            disable_compression: self.disable_compression,
            request_timeout: self.request_timeout,
            ..Self::default()
        }
    }

    /// The flags that choose the cluster and the user, for a command that is printed. No credentials.
    pub fn kubectl_flags(&self) -> Vec<String> {
        let kubeconfig = self.kubeconfig.as_ref().map(|path| path.display().to_string());
        let flags = [
            ("kubeconfig", &kubeconfig),
            ("context", &self.context),
            ("cluster", &self.cluster),
            ("user", &self.user),
            ("server", &self.server.as_deref().map(without_login)),
            ("as", &self.impersonate),
        ];
        let groups = self.impersonate_groups.iter().map(|group| format!("--as-group={group}"));
        flags.iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value.as_ref()?))).chain(groups).collect()
    }

    pub(crate) fn config(&self) -> Result<Config, Error> {
        let kubeconfig = self.read_kubeconfig()?;
        let context = self.chosen_context(&kubeconfig)?;
        let clusters = kubeconfig.clusters.into_iter().map(|named| (named.name, named.cluster));
        let mut cluster = pick("cluster", self.cluster.as_ref().or(Some(&context.cluster)), clusters)?;
        let users = kubeconfig.auth_infos.into_iter().map(|named| (named.name, named.auth_info));
        let mut user = pick("user", self.user.as_ref().or(context.user.as_ref()), users)?;
        self.override_cluster(&mut cluster);
        let mut config = if cluster.server.is_some() {
            self.override_user(&mut user);
            config_for(cluster, user)?
        } else if env::var_os("KUBERNETES_SERVICE_HOST").is_some() {
            let mut config = Config::incluster().map_err(Error::InCluster)?;
            self.override_user(&mut config.auth_info);
            config
        } else {
            return Err(Error::NoCluster);
        };
        config.disable_compression |= self.disable_compression;
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        // kube would wait out a busy server unseen, while a watch seems to be working.
        config.default_retry = false;
        trim_token_file(&mut config.auth_info);
        let agent = http::HeaderValue::from_static(concat!("kube-whatif/", env!("CARGO_PKG_VERSION")));
        config.headers.push((http::header::USER_AGENT, agent));
        Ok(config)
    }

    /// As in kubectl, a file that is only implied may be missing.
    fn read_kubeconfig(&self) -> Result<Kubeconfig, Error> {
        let mut paths: Vec<PathBuf> = match env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
            Some(list) => env::split_paths(&list).collect(),
            None => env::home_dir().map(|home| home.join(".kube").join("config")).into_iter().collect(),
        };
        paths.retain(|path| path.exists());
        let paths = self.kubeconfig.clone().map_or(paths, |path| vec![path]);
        paths.into_iter().try_fold(Kubeconfig::default(), |merged, path| {
            let merge = |mut next: Kubeconfig| {
                // kubectl writes `current-context: ""` where there is none, and then takes a later file's.
                next.current_context.take_if(|name| name.is_empty());
                merged.merge(next)
            };
            Kubeconfig::read_from(&path).and_then(merge).map_err(|cause| Error::kubeconfig(path, &cause))
        })
    }

    fn chosen_context(&self, kubeconfig: &Kubeconfig) -> Result<Context, Error> {
        let contexts = kubeconfig.contexts.iter().map(|named| (named.name.clone(), named.context.clone()));
        pick("context", self.context.as_ref().or(kubeconfig.current_context.as_ref()), contexts)
    }

    fn override_cluster(&self, cluster: &mut Cluster) {
        cluster.server = self.server.clone().or(cluster.server.take());
        if let Some(server) = cluster.server.as_mut().filter(|server| !server.contains("://")) {
            server.insert_str(0, "https://");
        }
        if self.insecure_skip_tls_verify || self.certificate_authority.is_some() {
            cluster.insecure_skip_tls_verify = Some(self.insecure_skip_tls_verify);
            cluster.certificate_authority = self.certificate_authority.as_ref().map(|path| path.display().to_string());
            cluster.certificate_authority_data = None;
        }
        // The kubeconfig's name was for the kubeconfig's server.
        if self.tls_server_name.is_some() || self.server.is_some() {
            cluster.tls_server_name = self.tls_server_name.clone();
        }
    }

    fn override_user(&self, user: &mut AuthInfo) {
        if let Some(token) = &self.token {
            user.token = Some(token.clone().into());
            (user.token_file, user.exec, user.auth_provider, user.username) = (None, None, None, None);
        }
        if self.username.is_some() {
            (user.username, user.auth_provider) = (self.username.clone(), None);
        }
        user.password = self.password.clone().map(Into::into).or(user.password.take());
        if let Some(path) = &self.client_certificate {
            (user.client_certificate, user.client_certificate_data) = (Some(path.display().to_string()), None);
        }
        if let Some(path) = &self.client_key {
            (user.client_key, user.client_key_data) = (Some(path.display().to_string()), None);
        }
        user.impersonate = self.impersonate.clone().or(user.impersonate.take());
        user.impersonate_uid = self.impersonate_uid.clone().or(user.impersonate_uid.take());
        if !self.impersonate_groups.is_empty() {
            user.impersonate_groups = Some(self.impersonate_groups.clone());
        }
    }
}

/// kubectl ignores the line end that `echo` leaves in a token file. kube would put it in the header.
fn trim_token_file(user: &mut AuthInfo) {
    let text = user.token_file.as_ref().and_then(|path| std::fs::read_to_string(path).ok());
    if let Some(text) = text.filter(|text| text.trim() != text) {
        user.token = Some(text.trim().into());
    }
}

/// The entry called `name`, or an empty one if no name is given.
fn pick<T: Default>(
    what: &'static str,
    name: Option<&String>,
    entries: impl Iterator<Item = (String, Option<T>)>,
) -> Result<T, Error> {
    let Some(name) = name.filter(|name| !name.is_empty()) else { return Ok(T::default()) };
    let mut known = Vec::new();
    for (entry_name, entry) in entries {
        if entry_name == *name {
            return Ok(entry.unwrap_or_default());
        }
        known.push(entry_name);
    }
    Err(Error::NotInKubeconfig { what, name: name.clone(), known })
}

fn config_for(cluster: Cluster, user: AuthInfo) -> Result<Config, Error> {
    let own_proxy = cluster.proxy_url.clone().filter(|url| !url.is_empty());
    let name = || "chosen".to_owned();
    let context = Context { cluster: name(), user: Some(name()), ..Context::default() };
    let kubeconfig = Kubeconfig {
        clusters: vec![NamedCluster { name: name(), cluster: Some(cluster), ..Default::default() }],
        auth_infos: vec![NamedAuthInfo { name: name(), auth_info: Some(user), ..Default::default() }],
        contexts: vec![NamedContext { name: name(), context: Some(context), ..Default::default() }],
        current_context: Some(name()),
        ..Kubeconfig::default()
    };
    let mut config = Config::try_from(kubeconfig).map_err(|cause| Error::Settings(cause.to_string()))?;
    // kubectl differs from kube here: NO_PROXY does not cancel `proxy-url`, and HTTPS_PROXY spares this machine.
    if let Some(url) = own_proxy {
        config.proxy_url = url.parse().ok();
    } else if config.cluster_url.host().is_some_and(is_loopback) {
        config.proxy_url = None;
    }
    Ok(config)
}

/// A server's address may hold a name and a password.
pub(crate) fn without_login(url: &str) -> String {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + "://".len()));
    let authority = rest.split('/').next().unwrap_or(rest);
    format!("{scheme}{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

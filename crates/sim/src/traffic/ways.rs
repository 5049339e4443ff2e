//! How requests reach the pods behind a Service.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use whatif_model::{Cluster, Exposure, Key, Kind, Labels, Route, Seconds, Service, ServicePort, Sym, balancer_keys};

use super::{Reading, TimerSource};

/// How long kube-proxy, or a proxy that watches endpoints, takes to act on a change.
pub const IN_CLUSTER_DELAY: Seconds = 2;
const BALANCER_DELAY: Seconds = 20;
const REGISTRATION_DELAY: Seconds = 30;
const ALB_IDLE_TIMEOUT: Seconds = 60;
const GOOGLE_IDLE_TIMEOUT: Seconds = 600;

/// Parts of the class names of controllers whose proxies run in the cluster.
const PROXY_CLASSES: [&str; 10] =
    ["nginx", "traefik", "haproxy", "contour", "envoy", "istio", "kong", "cilium", "apisix", "openshift"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WayIn {
    pub service: Arc<Service>,
    /// `None` for the Service itself.
    pub route: Option<Arc<Route>>,
    pub front: Front,
    pub targets: Targets,
}

/// What picks a backend for each request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Front {
    KubeProxy,
    /// An ingress controller in the cluster.
    Proxy,
    Alb,
    Nlb,
    /// An AWS load balancer of either kind.
    TargetGroup,
    Google,
    /// Any other load balancer, and a class that we do not know.
    Balancer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Targets {
    Pods,
    /// Node ports, with `externalTrafficPolicy: Cluster`: a node passes requests on, even with none of the pods.
    EveryNode,
    /// Node ports, with `externalTrafficPolicy: Local`: health checks find the nodes that have a pod.
    OwnNodes,
}

impl WayIn {
    pub fn is_balancer(&self) -> bool {
        !matches!(self.front, Front::KubeProxy | Front::Proxy)
    }

    /// The load balancer itself must learn of each new pod, or of its node.
    pub fn registers(&self) -> bool {
        self.is_balancer()
            && self.targets != Targets::EveryNode
            && (self.front, self.targets) != (Front::Balancer, Targets::Pods)
    }

    pub fn is_aws(&self) -> bool {
        matches!(self.front, Front::Alb | Front::Nlb | Front::TargetGroup)
    }

    pub fn routing_delay(&self) -> Seconds {
        if self.is_balancer() { BALANCER_DELAY } else { IN_CLUSTER_DELAY }
    }

    pub(super) fn registration_delay(&self) -> Option<Seconds> {
        self.registers().then_some(REGISTRATION_DELAY)
    }

    /// `None` unless it keeps idle connections of its own to the pods.
    pub(super) fn idle_timeout(&self) -> Option<Reading> {
        let attributes = self.route.as_ref().and_then(|route| route.annotations.value(balancer_keys::ALB_ATTRIBUTES));
        let pairs = attributes.into_iter().flat_map(|list| list.split(',')).filter_map(|pair| pair.split_once('='));
        let mut values = pairs.filter(|(key, _)| key.trim() == "idle_timeout.timeout_seconds");
        match (self.front, values.next_back().and_then(|(_, value)| value.trim().parse().ok())) {
            (Front::Alb, Some(seconds)) => Some(Reading::new(seconds, TimerSource::Spec)),
            (Front::Alb | Front::TargetGroup, _) => Some(Reading::new(ALB_IDLE_TIMEOUT, TimerSource::Assumed)),
            (Front::Google, _) => Some(Reading::new(GOOGLE_IDLE_TIMEOUT, TimerSource::Assumed)),
            _ => None,
        }
    }

    /// The Service, or what routes to it.
    pub fn object(&self) -> (Kind, &Key) {
        self.route.as_ref().map_or((Kind::Service, &self.service.key), |route| (route.kind, &route.key))
    }

    /// Such as `Ingress storefront`.
    pub fn title(&self) -> String {
        let (kind, key) = self.object();
        format!("{} {}", kind.name(), key.name)
    }
}

/// A cluster's routes, by the Service that they lead to.
pub struct RouteIndex<'a> {
    cluster: &'a Cluster,
    routes: FxHashMap<&'a Key, Vec<&'a Arc<Route>>>,
}

impl<'a> RouteIndex<'a> {
    pub fn of(cluster: &'a Cluster) -> Self {
        let mut routes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for route in cluster.routes.iter() {
            route.services.iter().for_each(|service| routes.entry(service).or_default().push(route));
        }
        Self { cluster, routes }
    }

    pub fn to_pods(&self, namespace: &Sym, labels: &Labels) -> Vec<WayIn> {
        let services = self.cluster.services.selecting(namespace, labels);
        services.into_iter().flat_map(|service| self.through(service)).collect()
    }

    /// Empty for a Service that is only a name in the DNS, or is only there to be scraped.
    pub fn through(&self, service: &Arc<Service>) -> Vec<WayIn> {
        let routes = self.routes.get(&service.key).map_or(&[][..], Vec::as_slice);
        let (bindings, routes): (Vec<&Arc<Route>>, Vec<_>) =
            routes.iter().copied().partition(|route| route.kind == Kind::TargetGroupBinding);
        let nodes = match service.exposure {
            Exposure::ClusterIp | Exposure::Headless => Targets::Pods,
            _ if service.stays_local => Targets::OwnNodes,
            _ => Targets::EveryNode,
        };
        let annotation = |key| service.annotations.value(key).map(Sym::as_str);
        let of_type = |name: Option<&str>| if matches!(name, Some("ip" | "nlb-ip")) { Targets::Pods } else { nodes };
        // A binding is what the controller made of the annotations and of its own defaults.
        let bound = bindings.iter().find_map(|binding| binding.target_type.as_deref());
        let has_group =
            [balancer_keys::NEG, balancer_keys::NEG_STATUS].into_iter().filter_map(annotation).any(names_group);
        let way = |route: Option<&Arc<Route>>, front, targets| WayIn {
            service: service.clone(),
            route: route.cloned(),
            front,
            targets,
        };

        let mut ways = Vec::new();
        for route in routes {
            let own_type = route.annotations.value(balancer_keys::ALB_TARGET_TYPE).map(Sym::as_str);
            let (front, targets) = match self.front_of(route) {
                Front::Balancer if has_group => (Front::Google, Targets::Pods),
                Front::Balancer if own_type.or(bound).is_none() => (Front::Balancer, Targets::Pods),
                Front::Alb | Front::Balancer => {
                    (Front::Alb, of_type(bound.or(annotation(balancer_keys::ALB_TARGET_TYPE)).or(own_type)))
                }
                Front::Nlb => (Front::Nlb, of_type(bound)),
                Front::Google if !has_group && route.kind == Kind::Ingress => (Front::Google, nodes),
                front => (front, Targets::Pods),
            };
            ways.push(way(Some(route), front, targets));
        }
        if service.exposure == Exposure::LoadBalancer {
            let target_type =
                bound.or(annotation(balancer_keys::NLB_TARGET_TYPE)).or(annotation(balancer_keys::AWS_TYPE));
            let is_nlb = target_type.is_some() || service.class.as_ref().is_some_and(|class| class.ends_with("/nlb"));
            ways.push(way(None, if is_nlb { Front::Nlb } else { Front::Balancer }, of_type(target_type)));
        }
        if !ways.iter().any(WayIn::is_aws) {
            ways.extend(
                bindings.iter().map(|it| way(Some(it), Front::TargetGroup, of_type(it.target_type.as_deref()))),
            );
        }
        let stands_alone = annotation(balancer_keys::NEG).is_some_and(|value| value.contains("exposed_ports"))
            || (ways.is_empty() && annotation(balancer_keys::NEG_STATUS).is_some());
        if stands_alone && !ways.iter().any(|way| way.front == Front::Google) {
            ways.push(way(None, Front::Google, Targets::Pods));
        }
        let is_scraped = !service.ports.is_empty() && service.ports.iter().all(is_for_metrics);
        if ways.is_empty() && service.exposure != Exposure::Headless && !is_scraped {
            ways.push(way(None, Front::KubeProxy, Targets::Pods));
        }
        ways
    }

    fn front_of(&self, route: &Route) -> Front {
        let gateway_class = |key: &Key| self.cluster.routes.get(&(Kind::Gateway, key.clone()))?.class.as_ref();
        let of_class = |class: Option<&Sym>| {
            let class = class.map_or("", Sym::as_str);
            let has_word = |word| class.split(['-', '.', '/']).any(|part| part == word);
            match () {
                () if class == "eg" || PROXY_CLASSES.iter().any(|name| class.contains(name)) => Front::Proxy,
                () if has_word("alb") && !has_word("azure") => Front::Alb,
                () if has_word("nlb") => Front::Nlb,
                () if has_word("gce") || has_word("gke") => Front::Google,
                () => Front::Balancer,
            }
        };
        let fronts = route.gateways.iter().map(|key| of_class(gateway_class(key)));
        match fronts.max_by_key(|front| *front != Front::Proxy) {
            Some(front) => front,
            // A route whose parent is a Service belongs to a mesh.
            None if route.kind != Kind::Ingress => Front::Proxy,
            None => of_class(route.class.as_ref()),
        }
    }
}

/// Whether a GKE annotation asks for, or reports, a network endpoint group.
fn names_group(value: &str) -> bool {
    ["true", "exposed_ports", "network_endpoint_groups"].iter().any(|word| value.contains(word))
}

pub(super) fn is_for_metrics(port: &ServicePort) -> bool {
    ["metric", "prom", "telemetry"].iter().any(|word| port.name.split('-').any(|part| part.starts_with(word)))
}

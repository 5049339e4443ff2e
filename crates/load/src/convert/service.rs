//! Services, Ingresses, the Gateway API and TargetGroupBindings.

use serde_json::Value;
use whatif_model::{Exposure, Key, Route, Service, ServicePort, TargetPort, balancer_keys};

use super::meta::Head;
use super::scalars::{Word, words};
use super::selectors::plain_selector;
use super::wire::{Map, Text, wire};

wire! {
    pub(super) struct Body<'a> {
        spec: Spec<'a>,
    }

    pub(super) struct Spec<'a> {
        selector: Map<'a>,
        kind "type": Word<Type>,
        cluster_ip "clusterIP": Text<'a>,
        class "loadBalancerClass": Text<'a>,
        policy "externalTrafficPolicy": Text<'a>,
        ports: Vec<Port<'a>>,
    }

    pub(super) struct Port<'a> {
        name: Text<'a>,
        port: Value,
        target "targetPort": Value,
    }

    pub(super) struct RouteBody<'a> {
        spec: RouteSpec<'a>,
    }

    /// The fields of all the kinds that route, which do not clash.
    pub(super) struct RouteSpec<'a> {
        ingress_class "ingressClassName": Text<'a>,
        gateway_class "gatewayClassName": Text<'a>,
        default_backend "defaultBackend": Backend<'a>,
        /// `defaultBackend` before `networking.k8s.io/v1`.
        backend: Backend<'a>,
        rules: Vec<Rule<'a>>,
        parents "parentRefs": Vec<Reference<'a>>,
        service "serviceRef": Reference<'a>,
        target_type "targetType": Text<'a>,
    }

    pub(super) struct Rule<'a> {
        http: Http<'a>,
        backends "backendRefs": Vec<Reference<'a>>,
    }

    pub(super) struct Http<'a> {
        paths: Vec<Path<'a>>,
    }

    pub(super) struct Path<'a> {
        backend: Backend<'a>,
    }

    pub(super) struct Backend<'a> {
        service: Reference<'a>,
        /// Before `networking.k8s.io/v1`.
        service_name "serviceName": Text<'a>,
    }

    pub(super) struct Reference<'a> {
        kind: Text<'a>,
        namespace: Text<'a>,
        name: Text<'a>,
    }
}

words! {
    pub(super) enum Type { ClusterIP, NodePort, LoadBalancer, ExternalName }
}

pub(super) fn service(head: &Head<'_>, Body { spec }: Body<'_>) -> Service {
    Service {
        key: head.key(),
        selector: plain_selector(&spec.selector),
        annotations: head.metadata.annotations.labels(),
        exposure: match spec.kind.0 {
            Some(Type::LoadBalancer) => Exposure::LoadBalancer,
            Some(Type::NodePort) => Exposure::NodePort,
            kind if kind == Some(Type::ExternalName) || spec.cluster_ip == "None" => Exposure::Headless,
            _ => Exposure::ClusterIp,
        },
        class: spec.class.optional_sym(),
        stays_local: spec.policy == "Local",
        ports: spec.ports.iter().map(Port::port).collect(),
    }
}

impl Port<'_> {
    fn port(&self) -> ServicePort {
        let number = |value: &Value| value.as_u64().and_then(|it| u16::try_from(it).ok()).filter(|it| *it > 0);
        let target = match self.target.as_str().filter(|name| !name.is_empty()) {
            Some(name) => TargetPort::Name(name.into()),
            None => TargetPort::Number(number(&self.target).or(number(&self.port)).unwrap_or(0)),
        };
        ServicePort { name: self.name.sym(), target }
    }
}

pub(super) fn route(head: &Head<'_>, RouteBody { spec }: RouteBody<'_>) -> Route {
    let paths = spec.rules.iter().flat_map(|rule| &rule.http.paths).map(|path| &path.backend);
    let of_ingress = paths
        .chain([&spec.default_backend, &spec.backend])
        .filter_map(|backend| backend.service.name.non_empty().or(backend.service_name.non_empty()))
        .map(|name| Key::new(head.namespace(), name));
    let references = spec.rules.iter().flat_map(|rule| &rule.backends).chain([&spec.service]);
    let mut services: Vec<Key> = of_ingress.chain(references.filter_map(|it| it.key_of("Service", head))).collect();
    services.sort();
    services.dedup();
    let annotations = head.metadata.annotations.labels();
    let class = spec.ingress_class.optional_sym().or(spec.gateway_class.optional_sym());
    Route {
        kind: head.input.kind,
        key: head.key(),
        class: annotations.value(balancer_keys::INGRESS_CLASS).cloned().or(class),
        annotations,
        gateways: spec.parents.iter().filter_map(|parent| parent.key_of("Gateway", head)).collect(),
        services,
        target_type: spec.target_type.optional_sym(),
    }
}

impl Reference<'_> {
    /// `kind` is what a reference in this place is to, unless it says otherwise.
    fn key_of(&self, kind: &str, head: &Head<'_>) -> Option<Key> {
        let name = self.name.non_empty().filter(|_| self.kind.is_empty() || self.kind == kind)?;
        Some(Key::new(self.namespace.non_empty().unwrap_or(head.namespace()), name))
    }
}

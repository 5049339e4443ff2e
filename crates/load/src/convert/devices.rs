//! The kinds of resource.k8s.io, in `v1` and in the beta versions before it.

use serde::de::IgnoredAny;
use whatif_model::{
    self as model, Allocation, DeviceClass, DeviceConstraint, DeviceId, DeviceNeeds, DeviceOption, DevicePool,
    DeviceReach, DeviceRequest, DeviceSource, DeviceUse, Effect, ResourceClaim, ResourceClaimTemplate, ResourceSlice,
    Resources, Shared, Sym, Taint,
};

use super::annotations::POD_CLAIM_NAME;
use super::meta::Head;
use super::placement::{Toleration, tolerations};
use super::scalars::{Amount, Word, words};
use super::selectors::NodeSelector;
use super::wire::{Checked, Map, Text, require, syms, wire};

wire! {
    #[derive(Hash)]
    pub(crate) struct Use<'a> where check_use {
        name: Text<'a>,
        claim "resourceClaimName": Text<'a>,
        template "resourceClaimTemplateName": Text<'a>,
        /// Before 1.31 the two names were under this field.
        source: Option<Box<Use<'a>>>,
    }

    pub(crate) struct Class<'a> {
        spec: ClassSpec<'a>,
    }

    pub(crate) struct ClassSpec<'a> {
        selectors: Vec<Selector<'a>>,
        extended_resource "extendedResourceName": Text<'a>,
    }

    pub(crate) struct Selector<'a> {
        cel: Cel<'a>,
    }

    pub(crate) struct Cel<'a> {
        expression: Text<'a>,
    }

    pub(crate) struct Slice<'a> {
        spec: SliceSpec<'a>,
    }

    pub(crate) struct SliceSpec<'a> {
        driver: Text<'a>,
        pool: Pool<'a>,
        node "nodeName": Text<'a>,
        nodes "nodeSelector": Option<NodeSelector<'a>>,
        everywhere "allNodes": bool,
        devices: Vec<Device<'a>>,
        counters "sharedCounters": Vec<Counters<'a>>,
    }

    pub(crate) struct Pool<'a> {
        name: Text<'a>,
        generation: i64,
        slice_count "resourceSliceCount": u32,
    }

    pub(crate) struct Device<'a> {
        name: Text<'a>,
        attributes: Map<'a, Attribute<'a>>,
        capacity: Map<'a, Figure>,
        node "nodeName": Text<'a>,
        nodes "nodeSelector": Option<NodeSelector<'a>>,
        everywhere "allNodes": bool,
        taints: Vec<DeviceTaint<'a>>,
        consumes "consumesCounters": Vec<Counters<'a>>,
        shareable "allowMultipleAllocations": bool,
        /// In `v1beta1` all but the name is under this field.
        basic: Option<Box<Device<'a>>>,
    }

    pub(crate) struct Attribute<'a> {
        int: Option<i64>,
        flag "bool": Option<bool>,
        string: Option<Text<'a>>,
        version: Option<Text<'a>>,
    }

    pub(crate) struct DeviceTaint<'a> {
        key: Text<'a>,
        value: Text<'a>,
        effect: Text<'a>,
    }

    pub(crate) struct Counters<'a> {
        name: Text<'a>,
        set "counterSet": Text<'a>,
        counters: Map<'a, Figure>,
    }

    pub(crate) struct Template<'a> {
        spec: Claim<'a>,
    }

    pub(crate) struct Claim<'a> {
        spec: ClaimSpec<'a>,
        status: ClaimStatus<'a>,
    }

    pub(crate) struct ClaimSpec<'a> {
        devices: Needs<'a>,
    }

    pub(crate) struct Needs<'a> {
        requests: Vec<Request<'a>>,
        constraints: Vec<Constraint<'a>>,
    }

    /// A request, its `exactly`, or one of its `firstAvailable`. In `v1beta1` a request is its own `exactly`.
    pub(crate) struct Request<'a> where check_request {
        name: Text<'a>,
        exactly: Option<Box<Request<'a>>>,
        options "firstAvailable": Vec<Request<'a>>,
        class "deviceClassName": Text<'a>,
        selectors: Vec<Selector<'a>>,
        mode "allocationMode": Word<Mode>,
        count: u32,
        admin_access "adminAccess": bool,
        tolerations: Vec<Toleration<'a>>,
        capacity: Option<IgnoredAny>,
    }

    pub(crate) struct Constraint<'a> {
        requests: Vec<Text<'a>>,
        matching "matchAttribute": Text<'a>,
        distinct "distinctAttribute": Text<'a>,
    }

    pub(crate) struct ClaimStatus<'a> {
        allocation: Option<Allocated<'a>>,
        reserved_for "reservedFor": Vec<Consumer<'a>>,
    }

    pub(crate) struct Allocated<'a> {
        devices: Results<'a>,
        nodes "nodeSelector": Option<NodeSelector<'a>>,
    }

    pub(crate) struct Results<'a> {
        results: Vec<Given<'a>>,
    }

    pub(crate) struct Given<'a> {
        driver: Text<'a>,
        pool: Text<'a>,
        device: Text<'a>,
        admin_access "adminAccess": bool,
    }

    pub(crate) struct Consumer<'a> {
        resource: Text<'a>,
        name: Text<'a>,
    }

    pub(crate) struct Figure {
        value: Amount,
    }
}

words! {
    pub(crate) enum Mode { ExactCount, All }
}

fn check_use(entry: &Use<'_>) -> Checked {
    let is_named = entry.source.is_some() || entry.claim.is_empty() != entry.template.is_empty();
    require(is_named, "it needs either `resourceClaimName` or `resourceClaimTemplateName`")
}

fn check_request(request: &Request<'_>) -> Checked {
    let forms = [request.exactly.is_some(), !request.options.is_empty(), !request.class.is_empty()];
    require(
        forms.iter().filter(|form| **form).count() == 1,
        "it needs one of `exactly`, `firstAvailable` and `deviceClassName`",
    )
}

impl Use<'_> {
    pub fn device_use(&self) -> DeviceUse {
        let Use { claim, template, .. } = self.source.as_deref().unwrap_or(self);
        let source = claim.optional_sym().map_or_else(|| DeviceSource::Template(template.sym()), DeviceSource::Claim);
        DeviceUse { name: self.name.sym(), source }
    }
}

fn expressions(selectors: &[Selector<'_>]) -> Vec<Sym> {
    selectors.iter().map(|selector| selector.cel.expression.sym()).collect()
}

pub(crate) fn class(head: &Head<'_>, Class { spec }: Class<'_>) -> DeviceClass {
    let extended_resource = spec.extended_resource.optional_sym();
    DeviceClass { name: head.name(), selectors: expressions(&spec.selectors), extended_resource }
}

pub(crate) fn slice(head: &Head<'_>, Slice { spec }: Slice<'_>) -> ResourceSlice {
    ResourceSlice {
        name: head.name(),
        pool: DevicePool { driver: spec.driver.sym(), name: spec.pool.name.sym() },
        generation: spec.pool.generation,
        slice_count: spec.pool.slice_count.max(1) as usize,
        reach: reach(&spec.node, spec.nodes.as_ref(), spec.everywhere),
        devices: spec.devices.iter().map(|one| device(&spec.driver, one)).collect(),
        counters: counters(&spec.counters),
        selections: Default::default(),
    }
}

fn reach(node: &Text<'_>, nodes: Option<&NodeSelector<'_>>, everywhere: bool) -> Option<DeviceReach> {
    (node.optional_sym().map(DeviceReach::Node))
        .or_else(|| nodes.map(|nodes| DeviceReach::Nodes(nodes.terms())))
        .or(everywhere.then_some(DeviceReach::Everywhere))
}

fn counters(sets: &[Counters<'_>]) -> Vec<(Sym, Resources)> {
    let amounts = |set: &Counters<'_>| set.counters.0.iter().map(|(name, figure)| (&**name, figure.value.0)).collect();
    sets.iter().map(|set| (set.set.optional_sym().unwrap_or_else(|| set.name.sym()), amounts(set))).collect()
}

fn device(driver: &str, named: &Device<'_>) -> model::Device {
    let device = named.basic.as_deref().unwrap_or(named);
    let full = |name: &Text<'_>| if name.contains('/') { name.sym() } else { format!("{driver}/{}", &**name).into() };
    let taint = |DeviceTaint { key, value, effect }: &DeviceTaint<'_>| match &**effect {
        "NoSchedule" => Some(Taint::new(key, value, Effect::NoSchedule)),
        "NoExecute" => Some(Taint::new(key, value, Effect::NoExecute)),
        _ => None,
    };
    let mut attributes: Vec<_> =
        device.attributes.0.iter().map(|(name, value)| (full(name), attribute(value))).collect();
    attributes.sort_by(|(a, _), (b, _)| a.cmp(b));
    model::Device {
        name: named.name.sym(),
        attributes,
        capacity: device.capacity.0.iter().map(|(name, figure)| (full(name), figure.value.0)).collect(),
        reach: reach(&device.node, device.nodes.as_ref(), device.everywhere),
        taints: device.taints.iter().filter_map(taint).collect(),
        consumes: counters(&device.consumes),
        shareable: device.shareable,
    }
}

fn attribute(attribute: &Attribute<'_>) -> model::Attribute {
    match attribute {
        Attribute { int: Some(number), .. } => model::Attribute::Int(*number),
        Attribute { flag: Some(flag), .. } => model::Attribute::Bool(*flag),
        Attribute { string: Some(text), .. } => model::Attribute::Text(text.sym()),
        Attribute { version: Some(text), .. } => model::Attribute::Version(text.sym()),
        _ => model::Attribute::Unknown,
    }
}

pub(crate) fn template(head: &Head<'_>, template: Template<'_>) -> ResourceClaimTemplate {
    ResourceClaimTemplate { key: head.key(), needs: needs(&template.spec.spec.devices) }
}

pub(crate) fn claim(head: &Head<'_>, Claim { spec, status }: Claim<'_>) -> ResourceClaim {
    let pod = head.metadata.owners.iter().find(|owner| owner.controller && owner.kind == "Pod");
    let entry = head.metadata.annotations.kept.get(POD_CLAIM_NAME);
    let consumer = |Consumer { resource, name }: &Consumer<'_>| match &**resource {
        "pods" => name.sym(),
        other => format!("{other}/{}", &**name).into(),
    };
    let id = |given: &Given<'_>| DeviceId {
        pool: DevicePool { driver: given.driver.sym(), name: given.pool.sym() },
        name: given.device.sym(),
    };
    ResourceClaim {
        key: head.key(),
        needs: needs(&spec.devices),
        generated_for: pod.zip(entry).map(|(pod, entry)| (pod.name.sym(), entry.sym())),
        deleting: head.metadata.deleted.0.is_some(),
        allocation: status.allocation.map(|Allocated { devices, nodes }| Allocation {
            devices: devices.results.iter().filter(|given| !given.admin_access).map(id).collect(),
            nodes: nodes.as_ref().map(NodeSelector::terms),
        }),
        reserved_for: status.reserved_for.iter().map(consumer).collect(),
    }
}

fn needs(needs: &Needs<'_>) -> Shared<DeviceNeeds> {
    let mut has_capacity = false;
    let mut option = |name: Sym, wanted: &Request<'_>| {
        has_capacity |= wanted.capacity.is_some();
        DeviceOption {
            name,
            class: wanted.class.sym(),
            selectors: expressions(&wanted.selectors),
            count: (!wanted.mode.is(Mode::All)).then_some(wanted.count.max(1) as usize),
            admin_access: wanted.admin_access,
            tolerations: tolerations(&wanted.tolerations),
        }
    };
    let request = |request: &Request<'_>| {
        let name = request.name.sym();
        let options = match &request.options[..] {
            [] => vec![option(name.clone(), request.exactly.as_deref().unwrap_or(request))],
            options => options.iter().map(|one| option(format!("{name}/{}", &*one.name).into(), one)).collect(),
        };
        DeviceRequest { name, options }
    };
    let requests = needs.requests.iter().map(request).collect();
    let constraint = |Constraint { requests, matching, distinct }: &Constraint<'_>| {
        let attribute = matching.optional_sym().or_else(|| distinct.optional_sym())?;
        Some(DeviceConstraint { attribute, distinct: matching.is_empty(), requests: syms(requests) })
    };
    let constraints: Vec<_> = needs.constraints.iter().filter_map(constraint).collect();
    let unknown =
        [(has_capacity, "capacity request"), (constraints.len() < needs.constraints.len(), "kind of constraint")];
    let unknown_fields = unknown.into_iter().filter(|(is_used, _)| *is_used).map(|(_, field)| field.into()).collect();
    Shared::new(DeviceNeeds { requests, constraints, unknown_fields })
}

//! The search for devices that meet all of a pod's unallocated claims at once, on one node.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{
    Allocation, Cluster, DeviceConstraint, DeviceOption, DeviceReach, DeviceRequest, NodeTerm, ResourceClaim,
    ResourceSlice, Selection, Sym,
};

use super::Claims;
use super::inventory::{Inventory, Offer};
use super::selector::Selectors;
use crate::{DeviceReason, Shortfall};

/// The API's limit for one claim.
const MAX_DEVICES: usize = 32;
/// The API's limit for `firstAvailable`, from which the score counts down.
const MAX_OPTIONS: i64 = 8;
/// Upstream gives up after ten seconds. Counting steps instead keeps answers repeatable.
const MAX_STEPS: usize = 100_000;

pub(super) struct Solution {
    /// One for each claim.
    pub allocations: Vec<Allocation>,
    /// Higher when earlier `firstAvailable` options were met.
    pub preference: i64,
}

/// One option of one request, against the node's devices.
struct Choice<'c> {
    option: &'c DeviceOption,
    /// Each device that the selectors do not rule out: its index among the offers, and why they failed if they did.
    matches: Vec<(usize, Option<DeviceReason>)>,
}

struct Step<'c> {
    claim: usize,
    request: &'c DeviceRequest,
    choices: Vec<Choice<'c>>,
}

#[derive(Clone, Copy)]
struct Pick {
    step: usize,
    choice: usize,
    offer: usize,
}

pub(super) struct Allocator<'c> {
    inventory: &'c Inventory<'c>,
    confuses_options: bool,
    leaks_counters: bool,
    claims: &'c [Arc<ResourceClaim>],
    offers: Vec<Offer<'c>>,
    steps: Vec<Step<'c>>,
}

struct Search {
    picks: Vec<Pick>,
    /// Before 1.37, upstream does not give back the counters of a device that a taint or a constraint then rules out.
    leaked: Vec<usize>,
    steps_left: usize,
}

type Found = Result<bool, DeviceReason>;

impl<'c> Allocator<'c> {
    pub fn new(
        claims: &'c Claims<'c>,
        (offers, incomplete): (Vec<Offer<'c>>, Option<&ResourceSlice>),
    ) -> Result<Self, DeviceReason> {
        let Claims { cluster, inventory, selectors, wanted: claims, behaviour, .. } = claims;
        let confuses_options = behaviour.confuses_device_options;
        let mut steps = Vec::new();
        for (i, claim) in claims.iter().enumerate() {
            let mut fewest = 0;
            for request in &claim.needs.requests {
                let mut choices: Vec<_> = request
                    .options
                    .iter()
                    .map(|option| Choice::new(cluster, selectors, claim, option, &offers))
                    .collect();
                // Upstream caches the matches of the first two options under one key.
                if let [first, second, ..] = &mut choices[..]
                    && confuses_options
                    && first.option.count.or(second.option.count).is_none()
                {
                    second.matches.clone_from(&first.matches);
                }
                for choice in choices.iter().filter(|choice| choice.option.count.is_none()) {
                    if let Some(ResourceSlice { pool, .. }) = incomplete {
                        let (driver, pool) = (&pool.driver, &pool.name);
                        let why = format!(
                            "asks for all devices, but resource pool {driver}/{pool} is currently being updated"
                        );
                        return Err(failure(claim, choice.option, &why));
                    }
                    choice.matches.iter().try_for_each(|(_, fault)| fault.clone().map_or(Ok(()), Err))?;
                }
                fewest += choices.iter().map(Choice::count).min().unwrap_or(0);
                steps.push(Step { claim: i, request, choices });
            }
            if fewest > MAX_DEVICES {
                let why = format!("number of requested devices {fewest} exceeds the claim limit of {MAX_DEVICES}");
                return Err(DeviceReason::Error(format!("claim {}: {why}", claim.key).into()));
            }
        }
        Ok(Self { inventory, confuses_options, leaks_counters: behaviour.leaks_device_counters, claims, offers, steps })
    }

    /// The first solution in upstream's order: earlier options, then earlier devices.
    pub fn solve(&self) -> Result<Solution, DeviceReason> {
        let mut search = Search { picks: Vec::new(), leaked: Vec::new(), steps_left: MAX_STEPS };
        if !self.meet_from(0, &mut search)? {
            return Err(DeviceReason::CannotAllocate(self.shortfall()));
        }
        let firsts = search.picks.iter().dedup_by(|a, b| a.step == b.step);
        let ranked = firsts.filter(|pick| self.option(pick).name != self.steps[pick.step].request.name);
        Ok(Solution {
            allocations: (0..self.claims.len()).map(|claim| self.allocation(claim, &search.picks)).collect(),
            preference: ranked.map(|pick| MAX_OPTIONS - pick.choice as i64).sum(),
        })
    }

    fn option(&self, pick: &Pick) -> &'c DeviceOption {
        self.steps[pick.step].choices[pick.choice].option
    }

    fn meet_from(&self, step: usize, search: &mut Search) -> Found {
        let Some(Step { claim, choices, .. }) = self.steps.get(step) else { return Ok(true) };
        let so_far = search.picks.iter().filter(|pick| self.steps[pick.step].claim == *claim).count();
        for (i, choice) in choices.iter().enumerate() {
            let count = choice.count();
            if count > 0 && so_far + count <= MAX_DEVICES && self.pick(step, i, 0, count, search)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Picks `wanted` more devices among the choice's matches from `first` on, then meets the later requests.
    fn pick(&self, step: usize, choice: usize, first: usize, wanted: usize, search: &mut Search) -> Found {
        if wanted == 0 {
            return self.meet_from(step + 1, search);
        }
        search.steps_left = search.steps_left.checked_sub(1).ok_or_else(|| {
            DeviceReason::NotChecked(format!("the search for devices gave up after {MAX_STEPS} steps").into())
        })?;
        let Choice { option, matches } = &self.steps[step].choices[choice];
        let takes_all = option.count.is_none();
        for (i, (offer, fault)) in matches.iter().enumerate().skip(first).take(if takes_all { 1 } else { usize::MAX }) {
            let pick = Pick { step, choice, offer: *offer };
            if self.is_in_use(&pick, &search.picks) {
                continue;
            }
            if let Some(fault) = fault {
                return Err(fault.clone());
            }
            // Too few are left, but a selector that fails on one of them must still be noticed.
            if (matches.len() - i < wanted) || !self.has_counters(&pick, &search.picks, &search.leaked) {
                continue;
            }
            let is_tolerated = self.is_tolerated(&pick);
            if !is_tolerated || !self.meets_constraints(&pick, &search.picks) {
                if self.leaks_counters && !self.offers[*offer].device.consumes.is_empty() {
                    search.leaked.push(*offer);
                }
                if takes_all && is_tolerated {
                    let device = self.offers[*offer].id();
                    let why = format!("cannot add device {device} because a claim constraint would not be satisfied");
                    return Err(failure(&self.claims[self.steps[step].claim], option, &why));
                }
                continue;
            }
            search.picks.push(pick);
            let is_met = if takes_all && choice > 0 && self.confuses_options {
                self.finish_as_first_option(step, search)?
            } else {
                self.pick(step, choice, i + 1, wanted - 1, search)?
            };
            if is_met {
                return Ok(true);
            }
            search.picks.pop();
        }
        Ok(false)
    }

    /// After one device of a later option, upstream goes on as if that had been the first option's first.
    fn finish_as_first_option(&self, step: usize, search: &mut Search) -> Found {
        let first = &self.steps[step].choices[0];
        let Some(wanted) = first.count().checked_sub(1) else { return Ok(false) };
        self.pick(step, 0, usize::from(first.option.count.is_none()), wanted, search)
    }

    fn is_in_use(&self, pick: &Pick, picks: &[Pick]) -> bool {
        let mut takers = picks.iter().filter(|other| other.offer == pick.offer);
        if self.option(pick).admin_access {
            return takers.any(|other| self.steps[other.step].claim == self.steps[pick.step].claim);
        }
        self.offers[pick.offer].held || takers.next().is_some()
    }

    fn is_tolerated(&self, pick: &Pick) -> bool {
        self.offers[pick.offer].device.taints.iter().all(|taint| taint.is_tolerated_by(&self.option(pick).tolerations))
    }

    fn has_counters(&self, pick: &Pick, picks: &[Pick], leaked: &[usize]) -> bool {
        let drawing = picks.iter().map(|other| &other.offer).chain(leaked).map(|offer| &self.offers[*offer]);
        self.inventory.has_counters_for(&self.offers[pick.offer], drawing)
    }

    fn meets_constraints(&self, pick: &Pick, picks: &[Pick]) -> bool {
        let claim = self.steps[pick.step].claim;
        self.claims[claim].needs.constraints.iter().all(|DeviceConstraint { attribute, distinct, requests }| {
            let is_bound = |pick: &&Pick| {
                let step = &self.steps[pick.step];
                let is_named = |name: &Sym| *name == step.request.name || *name == self.option(pick).name;
                step.claim == claim && (requests.is_empty() || requests.iter().any(is_named))
            };
            let value = |pick: &Pick| self.offers[pick.offer].device.attribute(attribute);
            let agrees = |other: &Pick| (value(other) == value(pick)) != *distinct;
            !is_bound(&pick) || (value(pick).is_some() && picks.iter().filter(is_bound).all(agrees))
        })
    }

    fn allocation(&self, claim: usize, picks: &[Pick]) -> Allocation {
        let picks = picks.iter().filter(|pick| self.steps[pick.step].claim == claim);
        let mut term = NodeTerm::default();
        for pick in picks.clone() {
            match self.offers[pick.offer].reach() {
                Some(DeviceReach::Node(name)) => {
                    term = NodeTerm::named(name.clone());
                    break;
                }
                // The API allows a slice exactly one term.
                Some(DeviceReach::Nodes(terms)) => terms.iter().for_each(|own| {
                    term.expressions.extend(own.expressions.iter().cloned());
                    term.fields.extend(own.fields.iter().cloned());
                }),
                Some(DeviceReach::Everywhere) | None => {}
            }
        }
        term.expressions = term.expressions.into_iter().unique().collect();
        let exclusive = picks.filter(|pick| !self.option(pick).admin_access);
        Allocation {
            devices: exclusive.map(|pick| self.offers[pick.offer].id()).collect(),
            nodes: (term != NodeTerm::default()).then(|| vec![term]),
        }
    }

    /// The first request that cannot be met even alone; if each can, the requests get in each other's way.
    fn shortfall(&self) -> Arc<[Shortfall]> {
        let is_free =
            |pick: &Pick| !self.is_in_use(pick, &[]) && self.is_tolerated(pick) && self.has_counters(pick, &[], &[]);
        let of_choice = |step: usize, (i, choice): (usize, &Choice<'_>)| {
            let picks = choice.matches.iter().map(|(offer, _)| Pick { step, choice: i, offer: *offer });
            Shortfall {
                option: choice.option.name.clone(),
                class: choice.option.class.clone(),
                wanted: choice.option.count,
                matching: choice.matches.len(),
                free: picks.filter(is_free).count(),
            }
        };
        let of_step = |(i, step): (usize, &Step<'_>)| -> Arc<[Shortfall]> {
            step.choices.iter().enumerate().map(|choice| of_choice(i, choice)).collect()
        };
        self.steps.iter().enumerate().map(of_step).find(|all| all.iter().all(Shortfall::is_short)).unwrap_or_default()
    }
}

impl<'c> Choice<'c> {
    fn new(
        cluster: &Cluster,
        selectors: &Selectors,
        claim: &ResourceClaim,
        option: &'c DeviceOption,
        offers: &[Offer<'_>],
    ) -> Self {
        let of_class = cluster.devices.classes.get(&option.class).map_or(&[][..], |class| &class.selectors);
        let (mut matches, mut first) = (Vec::new(), 0);
        for group in offers.chunk_by(|a, b| std::ptr::eq(a.slice, b.slice)) {
            let mut open: Vec<(usize, Option<DeviceReason>)> =
                (first..first + group.len()).map(|i| (i, None)).collect();
            for (i, expression) in of_class.iter().chain(&option.selectors).enumerate() {
                if open.is_empty() {
                    break;
                }
                let source = || match i.checked_sub(of_class.len()) {
                    None => format!("class {}: selector #{i}", option.class),
                    Some(i) => format!("claim {}: selector #{i}", claim.key),
                };
                let answers = selectors.apply(expression, group[0].slice);
                open.retain_mut(|(offer, fault)| {
                    *fault = match &answers[offers[*offer].position] {
                        _ if fault.is_some() => return true,
                        Selection::Yes => None,
                        Selection::No => return false,
                        Selection::Fails(why) => {
                            Some(DeviceReason::Error(format!("{}: CEL runtime error: {why}", source()).into()))
                        }
                        Selection::Unknown(why) => Some(DeviceReason::NotChecked(
                            format!("the selector {expression:?} could not be evaluated ({why})").into(),
                        )),
                    };
                    true
                });
            }
            matches.append(&mut open);
            first += group.len();
        }
        Self { option, matches }
    }

    fn count(&self) -> usize {
        self.option.count.unwrap_or(self.matches.len())
    }
}

fn failure(claim: &ResourceClaim, option: &DeviceOption, why: &str) -> DeviceReason {
    let request = option.name.rsplit('/').next().unwrap_or_default();
    DeviceReason::Error(format!("claim {}, request {request}: {why}", claim.key).into())
}

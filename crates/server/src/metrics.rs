//! Gauges for Prometheus. Those that need simulations are worked out on one thread, and only while someone scrapes.

use std::collections::BTreeSet;
use std::fmt::{Display, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use jiff::civil::Date;
use tokio::sync::watch;
use whatif_api::ignore::today;
use whatif_api::questions::vitals::{Vitals, VitalsQuestion};
use whatif_api::{Answer, Options};

use crate::hub::{Origin, View};
use crate::status::{Link, Status};
use crate::{App, workers};

pub const MEDIA_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";
const SHORTEST_REST: Duration = Duration::from_secs(15);
/// After an assessment the thread rests for this many times as long as it worked.
const REST_FACTOR: u32 = 9;
/// A scrape waits this long for the assessment that it began, and then takes the one before.
const PATIENCE: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Assessor(watch::Sender<Refresher>);

#[derive(Default)]
struct Refresher {
    is_busy: bool,
    last: Option<Assessment>,
}

struct Assessment {
    origin: Arc<Origin>,
    generation: u64,
    /// An accepted risk expires by the clock.
    day: Date,
    began: Instant,
    took: Duration,
    /// `None` if the simulations failed.
    answer: Option<Answer<Vitals>>,
}

impl Assessment {
    fn is_good_for(&self, view: &View) -> bool {
        let is_resting = self.began.elapsed() < self.took + SHORTEST_REST.max(self.took * REST_FACTOR);
        Arc::ptr_eq(&self.origin, &view.origin)
            && ((self.generation, self.day) == (view.generation, today()) || is_resting)
    }

    fn of(view: View) -> Self {
        let (began, day, options) = (Instant::now(), today(), Options { strict: false, ..view.origin.options.clone() });
        let ask = || whatif_api::ask(&view.cluster, &options, &VitalsQuestion {}, &Arc::default()).ok();
        let caught = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| workers::pool(1).ok()?.install(ask)));
        let answer = caught.ok().flatten();
        Self { origin: view.origin, generation: view.generation, day, began, took: began.elapsed(), answer }
    }
}

impl Assessor {
    async fn refresh(&self, view: View) {
        let begins = self.0.send_if_modified(|desk| {
            let is_due = !desk.is_busy && !desk.last.as_ref().is_some_and(|last| last.is_good_for(&view));
            desk.is_busy |= is_due;
            is_due
        });
        if begins {
            let desk = self.0.clone();
            tokio::task::spawn_blocking(move || {
                desk.send_replace(Refresher { is_busy: false, last: Some(Assessment::of(view)) })
            });
            let _ = tokio::time::timeout(PATIENCE, self.0.subscribe().wait_for(|desk| !desk.is_busy)).await;
        }
    }
}

#[derive(Default)]
struct Page(String);

impl Page {
    fn add(&mut self, name: &str, value: impl Display, help: &str) {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        let _ = writeln!(self.0, "# HELP whatif_{name} {help}\n# TYPE whatif_{name} {kind}\nwhatif_{name} {value}");
    }

    fn add_assessment(&mut self, assessment: &Assessment, generation: u64) {
        self.add("assessment_ok", u8::from(assessment.answer.is_some()), "Whether the last assessment ran to its end.");
        let Some(Answer { report, warnings, scenario, .. }) = &assessment.answer else { return };
        let age = if assessment.generation == generation { 0 } else { assessment.began.elapsed().as_secs() };
        let gaps = warnings
            .iter()
            .filter(|warning| warning.undermines_yes && warning.code != whatif_model::Code::StaleData)
            .count();
        self.add("assessment_age_seconds", age, "How far the assessment is behind the data.");
        self.add("assessment_gaps", gaps, "Warnings of things unchecked that could change the assessment.");
        self.add("undrainable_nodes", report.undrainable_nodes, "Nodes whose drain would hang, or cost a Ready pod.");
        self.add("budgets_at_zero", report.budgets_at_zero, "PDBs that cover pods and allow no eviction.");
        let help = "Workloads that the loss of some zone would leave with no Ready pod.";
        self.add("zone_loss_workloads_down", report.down_with_a_zone, help);
        self.add("removable_nodes", report.removable_nodes, "Nodes that could all be removed together.");
        let help = "The audit's risks. `state` is failing, accepted, or passing for one that does not fail an audit.";
        let _ = writeln!(self.0, "# HELP whatif_workload_risk {help}\n# TYPE whatif_workload_risk gauge");
        let mut series = BTreeSet::new();
        for risk in &scenario.risks {
            let mut parts = risk.object.rsplitn(3, '/');
            let [name, kind, namespace] = [(); 3].map(|()| label(parts.next().unwrap_or_default()));
            let state = if risk.fails {
                "failing"
            } else if risk.accepted.is_some() {
                "accepted"
            } else {
                "passing"
            };
            let (rule, owner) = (risk.rule, label(risk.owner.as_deref().unwrap_or_default()));
            // A scraper keeps `namespace` for that of this server.
            series.insert(format!(
                "whatif_workload_risk{{workload_namespace=\"{namespace}\",kind=\"{kind}\",workload=\"{name}\",\
                 rule=\"{rule}\",state=\"{state}\",owner=\"{owner}\"}} 1\n"
            ));
        }
        self.0.extend(series);
    }
}

fn label(value: &str) -> String {
    value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}

pub async fn get(State(app): State<Arc<App>>) -> Response {
    let view = app.hub.view_to_judge();
    let may_judge = view.is_ok();
    if let Ok(view) = view {
        app.assessor.refresh(view).await;
    }
    let (current, mut page) = (app.hub.current(), Page::default());
    let status = Status::of(&current);
    let is_current = matches!(status.connection, Link::Live | Link::Fixed);
    page.add("source_up", u8::from(is_current), "0 while the cluster is first read, or its API server is lost.");
    page.add("simulations_running", app.workers.running(), "Questions that are being answered.");
    page.add("simulations_refused_total", app.workers.refused(), "Questions that were refused with status 429.");
    if let Some(cluster) = &current.cluster {
        let pending = cluster.pods.unplaced().filter(|(_, pod)| pod.is_active() && !pod.is_gated()).count();
        page.add("data_age_seconds", status.age_seconds.unwrap_or(0), "For how long changes may have been missed.");
        page.add("nodes", cluster.nodes.len(), "Nodes.");
        page.add("pods", cluster.pods.len(), "Pods in any state.");
        page.add("pending_pods", pending, "Pods that wait for a node.");
    }
    let holds = |last: &&Assessment| may_judge && Arc::ptr_eq(&last.origin, &current.origin);
    if let Some(last) = app.assessor.0.borrow().last.as_ref().filter(holds) {
        page.add_assessment(last, current.generation);
    }
    ([(header::CONTENT_TYPE, MEDIA_TYPE)], page.0).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hub::{Source, SourceKind};

    #[test]
    fn an_assessment_of_a_source_that_stands_still_is_good_until_the_day_ends() {
        let source = Source { kind: SourceKind::Files, name: "dump".to_owned() };
        let origin = Arc::new(Origin { source, flags: Vec::new(), options: Options::default() });
        let view = View { origin: origin.clone(), cluster: Default::default(), generation: 1 };
        let (began, took) = (Instant::now() - SHORTEST_REST, Duration::ZERO);
        let of = |day| Assessment { origin: origin.clone(), generation: 1, day, began, took, answer: None };
        let day = today();
        assert!(of(day).is_good_for(&view) || day != today());
        assert!(!of(day.yesterday().unwrap()).is_good_for(&view));
    }
}

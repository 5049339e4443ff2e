//! Events, in the core API's form and in that of events.k8s.io.

use whatif_model::{Key, Notice, WarningEvent};
use whatif_model::{NODE_AUTOSCALERS, SCALE_UP_EVENTS};

use super::meta::Head;
use super::quoted::unquoted;
use super::scalars::Time;
use super::wire::{Text, wire};

wire! {
    pub(super) struct Body<'a> {
        kind "type": Text<'a>,
        reason: Text<'a>,
        message: Text<'a>,
        note: Text<'a>,
        involved "involvedObject": Option<Subject<'a>>,
        regarding: Subject<'a>,
        source: Source<'a>,
        reporter "reportingComponent": Text<'a>,
        controller "reportingController": Text<'a>,
        count: u32,
        deprecated_count "deprecatedCount": u32,
        series: Series,
        time "eventTime": Time,
        last "lastTimestamp": Time,
        deprecated_last "deprecatedLastTimestamp": Time,
    }

    pub(super) struct Subject<'a> {
        kind: Text<'a>,
        namespace: Text<'a>,
        name: Text<'a>,
    }

    pub(super) struct Source<'a> {
        component: Text<'a>,
    }

    pub(super) struct Series {
        count: u32,
        last "lastObservedTime": Time,
    }
}

/// Whether answers read an event of this type and reason.
pub(crate) fn is_kept(kind: &str, reason: &str) -> bool {
    kind == "Warning" || SCALE_UP_EVENTS.contains(&reason)
}

pub(super) fn warning(head: &Head<'_>, event: Body<'_>) -> Option<WarningEvent> {
    let about = event.involved.as_ref().unwrap_or(&event.regarding);
    let message = unquoted(&event.reason, event.message.non_empty().unwrap_or(&event.note));
    let times = [event.series.last, event.last, event.deprecated_last, event.time];
    let mut reporters = [&event.source.component, &event.reporter, &event.controller].into_iter();
    let is_from_autoscaler =
        SCALE_UP_EVENTS.contains(&&*event.reason) || reporters.any(|it| NODE_AUTOSCALERS.contains(&&**it));
    is_kept(&event.kind, &event.reason).then(|| WarningEvent {
        key: head.key(),
        about_kind: about.kind.sym(),
        about: Key::new(&*about.namespace, &*about.name),
        notice: Notice { reason: event.reason.sym(), message: message.into() },
        is_from_autoscaler,
        count: event.count.max(event.deprecated_count).max(event.series.count).max(1),
        last_seen: times.iter().filter_map(|time| time.0).max().or(head.metadata.created.0),
    })
}

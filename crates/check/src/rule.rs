//! What a rule consists of.

use whatif_sim::{Halt, World};

use crate::finding::Findings;
use crate::stage::Stage;
use crate::{Scope, Severity, Shape};

pub struct Rule {
    pub name: &'static str,
    /// The highest that its findings have.
    pub severity: Severity,
    /// One line.
    pub summary: &'static str,
    /// Markdown paragraphs, each on one line.
    pub explanation: &'static str,
    pub example: Example,
    pub(crate) check: Check,
}

pub(crate) enum Check {
    /// Reads specs alone.
    Objects(fn(&Scope<'_>, &mut Findings<'_>)),
    /// Runs the workloads. With no stage, it reports what they need of a cluster.
    Simulation(fn(&Scope<'_>, Option<&Stage>, &mut Findings<'_>) -> Result<(), Halt>),
    /// Looks at where a cluster's pods are now.
    LivePods(fn(&Scope<'_>, &World, &mut Findings<'_>)),
    /// Is about the input as a whole, so the caller raises it.
    Input,
}

/// A fault and its repair. The tests run both.
#[derive(Clone, Copy)]
pub struct Example {
    /// YAML, in which a line that starts with `-` is only in the faulty form and one with `+` only in the sound form.
    pub diff: &'static str,
    pub ground: Ground,
}

/// What it takes for an example to show its fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Nothing,
    /// `--kube-version 1.<minor>`.
    Version(u32),
    Imagined(Shape),
    RequireSelectors,
    /// The example is a cluster, and not a manifest.
    Cluster,
}

impl Rule {
    pub fn named(name: &str) -> Option<&'static Self> {
        crate::RULES.iter().copied().find(|rule| rule.name == name)
    }

    /// What the rule works from.
    pub fn basis(&self) -> &'static str {
        match self.check {
            Check::Objects(_) | Check::Input => "specs",
            Check::Simulation(_) => "simulation",
            Check::LivePods(_) => "live pods",
        }
    }
}

impl Example {
    pub(crate) const fn of(diff: &'static str) -> Self {
        Self { diff, ground: Ground::Nothing }
    }

    pub(crate) const fn on(self, ground: Ground) -> Self {
        Self { ground, ..self }
    }

    pub fn faulty(&self) -> String {
        self.lines().filter(|(mark, _)| *mark != '+').map(|(_, line)| format!("{line}\n")).collect()
    }

    pub fn sound(&self) -> String {
        self.lines().filter(|(mark, _)| *mark != '-').map(|(_, line)| format!("{line}\n")).collect()
    }

    /// As `diff -u` would show it.
    pub fn unified(&self) -> String {
        self.lines().map(|(mark, line)| format!("{mark}{line}\n")).collect()
    }

    fn lines(&self) -> impl Iterator<Item = (char, &'static str)> {
        self.diff.lines().filter(|line| !line.is_empty()).map(|line| match line.chars().next() {
            Some(mark @ ('-' | '+')) if line != "---" => (mark, &line[1..]),
            _ => (' ', line),
        })
    }
}

//! Files that a user supplies, as opposed to a cluster's dump: each object with its position, and what looks wrong.

mod edit;
mod immutable;
mod lint;
mod merge;
mod schema;
pub mod validity;

use std::sync::Arc;

use whatif_model::{
    Key, Kind, Object, Owner, Pod, PodSpec, PodTemplate, Shared, Warning, WorkloadKey, WorkloadKind, edit,
};

use crate::convert::{self, Input, Invalid, Step};
use crate::error::{Error, Problem};
use crate::source::Source;
use crate::tree::{self, Document, Node, Value};
pub use edit::{Mode, in_order};
pub use lint::{Remark, memory_doubt};

/// Where kinds that we do not model keep a pod template.
const TEMPLATE_PATHS: [&[&str]; 4] = [
    &["spec", "template"],
    &["template"],
    &["spec", "jobTemplate", "spec", "template"],
    &["spec", "jobTargetRef", "template"],
];

#[derive(Clone, Debug)]
pub struct Manifest {
    pub document: Document,
    /// With the default namespace if it named none, and the empty one for a built-in kind that has none.
    pub key: Key,
    pub has_namespace: bool,
    /// `None` for a kind that we do not model. A pod comes without any status.
    pub object: Option<Object>,
    /// For a pod, a workload, or any other kind that holds a pod template.
    pub template: Option<PodTemplate>,
    pub remarks: Vec<Remark>,
}

/// Every object in `sources`, in order. `namespace` is for those that name none.
pub fn read(sources: &[Source], namespace: &str) -> Result<Vec<Manifest>, Error> {
    tree::read(sources)?.into_iter().map(|document| Manifest::new(document, namespace)).collect()
}

/// Like [`read`], for text in memory. `name` stands for the file in messages.
pub fn parse(name: &str, text: &str, namespace: &str) -> Result<Vec<Manifest>, Error> {
    read(&[Source::Bytes { name: name.to_owned(), bytes: text.as_bytes().into() }], namespace)
}

impl Manifest {
    pub fn new(document: Document, default_namespace: &str) -> Result<Self, Error> {
        let kind = Kind::of(document.api_version.as_deref(), &document.kind);
        if let Some(placeholder) = kind.and_then(|_| placeholder_in_metadata(&document)) {
            return Err(Error::at(&document.file, Some(placeholder.at.line), Problem::Template));
        }
        let own_namespace = metadata(&document, "namespace");
        let namespace =
            if kind.is_none_or(Kind::is_namespaced) { own_namespace.unwrap_or(default_namespace) } else { "" };
        let name = metadata(&document, "name").or(metadata(&document, "generateName").map(|n| n.trim_end_matches('-')));
        let mut manifest = Self {
            key: Key::new(namespace, name.unwrap_or_default()),
            has_namespace: own_namespace.is_some(),
            object: None,
            template: None,
            remarks: Vec::new(),
            document,
        };
        let converted = match kind {
            Some(kind) => manifest.convert(kind, default_namespace),
            None => manifest.find_template(),
        };
        converted.map_err(|invalid| {
            let line = line_of(&manifest.document.root, &invalid.path);
            Error::at(&manifest.document.file, Some(line), Problem::Object(invalid.to_string()))
        })?;
        if manifest.template.as_ref().is_some_and(|template| template.spec.containers.is_empty()) {
            manifest.remarks.push(Remark::on_object(manifest.line(), Warning::NoContainers));
        }
        Ok(manifest)
    }

    pub fn line(&self) -> u64 {
        self.document.root.at.line
    }

    /// Its name as a workload, whatever its kind.
    pub fn workload(&self) -> Owner {
        let kind = WorkloadKind::new(self.document.api_version.as_deref(), &self.document.kind);
        WorkloadKey::new(self.key.namespace.clone(), kind, self.key.name.clone())
    }

    /// The remarks, each with its file, line and object.
    pub fn warnings(&self) -> Vec<Warning> {
        let warning = |remark: &Remark| Warning::InManifest {
            file: self.document.file.to_string(),
            line: remark.line,
            object: self.title(),
            field: remark.field.clone(),
            warning: Box::new(remark.warning.clone()),
        };
        self.remarks.iter().map(warning).collect()
    }

    fn title(&self) -> String {
        format!("{} {}", self.document.kind, self.key.name)
    }

    fn convert(&mut self, kind: Kind, default_namespace: &str) -> Result<(), Invalid> {
        let (api_version, json) = (self.document.api_version.as_deref(), self.document.root.to_json());
        self.object = convert::object(Input { kind, api_version, json: &json, default_namespace })?;
        self.remarks = lint::object(kind, &self.document.root);
        match &mut self.object {
            Some(Object::Workload(workload)) => {
                forget_reported(&mut Arc::make_mut(workload).template.spec, &self.remarks);
                self.template = Some(workload.template.clone());
            }
            Some(Object::Pod(pod)) => {
                let Pod { key, owner, labels, annotations, finalizers, node, spec, .. } = Pod::clone(pod);
                let mut template = PodTemplate { labels, annotations, finalizers, node, spec };
                forget_reported(&mut template.spec, &self.remarks);
                // There, `nodeName` is the scheduler's answer and not the user's wish.
                if is_from_a_cluster(&self.document)
                    && let Some(node) = template.node.take()
                {
                    self.remarks.push(Remark::on_object(self.document.root.at.line, Warning::CopiedPod { node }));
                }
                *pod = Pod::from_template(key, owner, &template).into();
                self.template = Some(template);
            }
            _ => {}
        }
        Ok(())
    }

    fn find_template(&mut self) -> Result<(), Invalid> {
        let found = TEMPLATE_PATHS.iter().find_map(|path| {
            let template = path.iter().try_fold(&self.document.root, |node, key| node.get(key))?;
            let is_pod = matches!(template.get("spec")?.get("containers")?.value, Value::List(_));
            is_pod.then(|| (path.iter().map(|key| Step::Field((*key).to_owned())).collect::<Vec<_>>(), template))
        });
        let Some((path, node)) = found else { return Ok(()) };
        let mut template = convert::template(&self.title(), &node.to_json())
            .map_err(|invalid| Invalid { path: [path.as_slice(), &invalid.path].concat(), ..invalid })?;
        self.remarks = lint::custom_template(node, path);
        forget_reported(&mut template.spec, &self.remarks);
        self.template = Some(template);
        Ok(())
    }
}

fn metadata<'a>(document: &'a Document, field: &str) -> Option<&'a str> {
    document.root.get("metadata")?.get(field)?.as_str().filter(|text| !text.is_empty())
}

/// In quotes, a template's `{{ … }}` is valid YAML. No name or label may hold one, unlike annotations and commands.
fn placeholder_in_metadata(document: &Document) -> Option<&Node> {
    let field = |path| tree::field(&document.root, path);
    let labels = field("metadata.labels").into_iter().flat_map(Node::entries).map(|label| &label.value);
    let mut texts = ["metadata.name", "metadata.namespace"].into_iter().filter_map(field).chain(labels);
    texts.find(|node| node.as_str().is_some_and(|text| text.contains("{{")))
}

fn is_from_a_cluster(document: &Document) -> bool {
    ["uid", "resourceVersion", "creationTimestamp"].iter().any(|field| metadata(document, field).is_some())
        || document.root.get("status").is_some_and(|status| status.get("phase").is_some())
}

/// A field that has a remark is not to be reported again as one that the scheduler does not model.
fn forget_reported(spec: &mut Shared<PodSpec>, remarks: &[Remark]) {
    let is_reported = |field: &str| remarks.iter().any(|remark| remark.field.ends_with(&format!("spec.{field}")));
    edit(spec, |spec| spec.unknown_fields.retain(|field| !is_reported(field)));
}

/// The line of the value at `path`, or of the nearest one above it.
fn line_of(root: &Node, path: &[Step]) -> u64 {
    let mut found = (root.at.line, root);
    for step in path {
        let below = match step {
            Step::Field(key) => tree::child(found.1, key),
            Step::Item(index) => tree::child(found.1, &index.to_string()),
        };
        let Some(below) = below else { break };
        found = below;
    }
    found.0
}

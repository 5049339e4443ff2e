//! The objects that a question brings along.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, Serializer};
use whatif_load::manifest;
use whatif_load::tree::{self, Document};

use crate::Error;

const FIELD: &str = "manifest";

/// On the wire it is YAML or JSON text. The command line parses its files first, to keep their names.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub enum Manifest {
    Text(String),
    Parsed(Vec<Document>),
}

impl Manifest {
    pub fn documents(&self) -> Result<Cow<'_, [Document]>, Error> {
        match self {
            Self::Text(text) => tree::parse(FIELD, text.as_bytes()).map(Cow::Owned).map_err(invalid),
            Self::Parsed(documents) => Ok(documents.into()),
        }
    }

    /// Its objects, in order. Those without a namespace get this one.
    pub fn objects(&self, default_namespace: &str) -> Result<Vec<manifest::Manifest>, Error> {
        let documents = self.documents()?.into_owned().into_iter();
        documents.map(|document| manifest::Manifest::new(document, default_namespace).map_err(invalid)).collect()
    }
}

fn invalid(error: impl ToString) -> Error {
    Error::invalid(FIELD, error.to_string())
}

impl From<String> for Manifest {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Serialize for Manifest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => serializer.serialize_str(text),
            Self::Parsed(documents) => {
                let lines: Vec<_> = documents.iter().map(|document| document.root.to_json()).collect();
                serializer.serialize_str(&String::from_utf8_lossy(&lines.join(&b'\n')))
            }
        }
    }
}

impl JsonSchema for Manifest {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

//! Reads saved output of `openstack coe cluster show`, or of Magnum's list of clusters.

use serde_json::Value;

use super::facts::{self, Record};
use crate::clients::files::{FileReader, Loader};

pub struct MagnumFiles;

impl FileReader for MagnumFiles {
    fn read_document(&self, loader: &mut Loader, path: &str, document: &mut Value, _: Option<&str>) -> bool {
        // A kubeconfig has `clusters` too, but also an `apiVersion`.
        let is_list = document["clusters"].is_array() && document.get("apiVersion").is_none();
        if is_list {
            loader.document(path, document["clusters"].take(), None);
            return true;
        }
        if !facts::is_record(document) {
            return false;
        }
        // A saved file does not say which cloud it is from.
        match Record::parse("", document) {
            Ok(record) => loader.keep([record.into_object()]),
            Err(error) => loader.warn(path, &error),
        }
        true
    }
}

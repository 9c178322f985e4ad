//! The JSON of `/api/v1/subjects` and `explain --output json`.

use serde_json::Value;

#[derive(Debug)]
pub struct Report(pub Value);

impl Report {
    pub fn parse(text: &str) -> Self {
        Self(serde_json::from_str(text).unwrap_or_else(|error| panic!("{error} in: {text}")))
    }

    pub fn subjects(&self) -> &[Value] {
        self.0["subjects"].as_array().expect("a list of subjects")
    }

    /// Null if there is none.
    pub fn subject(&self, name: &str) -> &Value {
        named(&self.0["subjects"], name)
    }

    /// Null if there is none.
    pub fn source(&self, name: &str) -> &Value {
        named(&self.0["sources"], name)
    }

    /// In the form of `Metrics::verdict`.
    pub fn verdict(&self, name: &str) -> String {
        let subject = self.subject(name);
        let words = [&subject["state"], &subject["stage"], &subject["cause"]["code"]];
        words.into_iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
    }
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().into_iter().flatten().find(|item| item["name"] == name).unwrap_or(&Value::Null)
}

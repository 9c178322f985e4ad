//! PromQL that puts words into labels, since a table shows only labels and one number.

/// Stands in a cell that has nothing to show.
pub const NOTHING: &str = "-";

pub fn set(query: &str, label: &str, value: &str) -> String {
    format!(r#"label_replace({query}, "{label}", "{value}", "", "")"#)
}

/// Sets the label only where it is empty.
pub fn or_else(query: &str, label: &str, value: &str) -> String {
    format!(r#"label_replace({query}, "{label}", "{value}", "{label}", "")"#)
}

pub fn copy(query: &str, from: &str, to: &str) -> String {
    format!(r#"label_join({query}, "{to}", "", "{from}")"#)
}

/// Sets the label to `template`, in which `$1` and so on are the groups of `pattern`, where that matches the label `from`.
pub fn extract(query: &str, label: &str, template: &str, from: &str, pattern: &str) -> String {
    format!(r#"label_replace({query}, "{label}", "{template}", "{from}", `{pattern}`)"#)
}

/// Sets the label to `template`, in which `$1` and so on are the values of `labels`.
pub fn worded(query: &str, label: &str, template: &str, labels: &[&str]) -> String {
    let joined = format!(r#"label_join({query}, "{label}", "\n", "{}")"#, labels.join(r#"", ""#));
    extract(&joined, label, template, label, &vec!["(.*)"; labels.len()].join(r"\n"))
}

/// Sets the label to the value of `main`, and then to that of `aside` in brackets if there is one.
pub fn with_aside(query: &str, label: &str, main: &str, aside: &str) -> String {
    extract(&worded(query, label, "$1 ($2)", &[main, aside]), label, "$1", label, r"(.*) \(\)")
}

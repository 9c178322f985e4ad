//! Takes a list apart as it arrives. The API server's cache sends all its objects in one reply, which can be
//! hundreds of megabytes.

use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::api::{ApiError, PageMeta};

/// etcd takes no object above 1.5 MiB by default.
pub const OBJECT_CAP: usize = 16 << 20;
/// Parsing starts again at each object that is cut short, so it waits for this much.
const STEP: usize = 64 << 10;

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Start,
    Fields,
    Items,
    End,
}

#[derive(Default)]
pub struct ListReader {
    buffer: Vec<u8>,
    /// What was left in it by the last parse.
    left: usize,
    place: Place,
    metadata: PageMeta,
}

enum Halt {
    CutShort,
    Malformed,
}

impl ListReader {
    pub fn push(&mut self, chunk: &[u8], item: impl FnMut(&str)) -> Result<(), ApiError> {
        self.buffer.extend_from_slice(chunk);
        if self.buffer.len() < STEP.max(2 * self.left) {
            return Ok(());
        }
        self.parse(item)?;
        if self.left > OBJECT_CAP { Err(ApiError::TooLarge(OBJECT_CAP)) } else { Ok(()) }
    }

    pub fn finish(mut self, item: impl FnMut(&str)) -> Result<PageMeta, ApiError> {
        self.parse(item)?;
        let is_whole = self.place == Place::End && !self.metadata.resource_version.is_empty();
        if is_whole { Ok(self.metadata) } else { Err(ApiError::Malformed) }
    }

    fn parse(&mut self, mut item: impl FnMut(&str)) -> Result<(), ApiError> {
        let mut buffer = std::mem::take(&mut self.buffer);
        drop_managed_fields(&mut buffer);
        let mut rest = &buffer[..];
        loop {
            match self.step(rest.trim_ascii_start(), &mut item) {
                Ok(after) => rest = after,
                Err(Halt::CutShort) => break,
                Err(Halt::Malformed) => return Err(ApiError::Malformed),
            }
        }
        self.left = rest.len();
        buffer.drain(..buffer.len() - self.left);
        self.buffer = buffer;
        Ok(())
    }

    /// Takes one mark, field or item, or else changes nothing. Returns what follows it.
    fn step<'a>(&mut self, text: &'a [u8], item: &mut impl FnMut(&str)) -> Result<&'a [u8], Halt> {
        let (first, after) = text.split_first().ok_or(Halt::CutShort)?;
        self.place = match (self.place, first) {
            (Place::Start, b'{') | (Place::Items, b']') => Place::Fields,
            (Place::Fields, b'}') => Place::End,
            (Place::Fields | Place::Items, b',') => self.place,
            (Place::Fields, b'"') => return self.field(text),
            // The item's own parser checks what lies between the braces.
            (Place::Items, b'{') => {
                let (object, after) = text.split_at(2 + closing(after, *b"{}").ok_or(Halt::CutShort)?);
                item(std::str::from_utf8(object).map_err(|_| Halt::Malformed)?);
                return Ok(after);
            }
            (Place::Items, _) => {
                let (object, after) = value::<&RawValue>(text)?;
                item(object.get());
                return Ok(after);
            }
            _ => return Err(Halt::Malformed),
        };
        Ok(after)
    }

    fn field<'a>(&mut self, text: &'a [u8]) -> Result<&'a [u8], Halt> {
        let (name, after) = value::<String>(text)?;
        let text = match after.trim_ascii_start() {
            [] => return Err(Halt::CutShort),
            [b':', text @ ..] => text.trim_ascii_start(),
            _ => return Err(Halt::Malformed),
        };
        match (name.as_str(), text) {
            ("items", [b'[', after @ ..]) => {
                self.place = Place::Items;
                Ok(after)
            }
            // Go's form of an empty list.
            ("items", _) => Ok(value::<()>(text)?.1),
            ("metadata", _) => {
                let after;
                (self.metadata, after) = value(text)?;
                Ok(after)
            }
            _ => Ok(value::<&RawValue>(text)?.1),
        }
    }
}

/// The value that `text` begins with, and what follows it. In a list, something always does.
fn value<'a, T: Deserialize<'a>>(text: &'a [u8]) -> Result<(T, &'a [u8]), Halt> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter();
    match values.next() {
        Some(Ok(value)) if values.byte_offset() < text.len() => Ok((value, &text[values.byte_offset()..])),
        // The half of a number, such as `1.`, is not told as an early end.
        Some(Err(error)) if !error.is_eof() && !text.last().is_some_and(|byte| b"-+.eE".contains(byte)) => {
            Err(Halt::Malformed)
        }
        _ => Err(Halt::CutShort),
    }
}

/// Empties each `managedFields` that is whole. They are over half of what is sent and are never read, and this is
/// many times faster than a parser's way past them.
pub fn drop_managed_fields(json: &mut Vec<u8>) {
    const START: &[u8] = br#""managedFields":["#;
    let finder = memmem::Finder::new(START);
    // All before `read` has been moved up to `written`.
    let (mut read, mut written) = (0, 0);
    while let Some(start) = finder.find(&json[read..]).map(|at| read + at + START.len())
        && let Some(length) = closing(&json[start..], *b"[]")
    {
        json.copy_within(read..start, written);
        (written, read) = (written + start - read, start + length);
    }
    json.drain(written..read);
}

/// Where the array or object ends that `text` begins inside of. It must not begin inside a string.
fn closing(text: &[u8], [open, close]: [u8; 2]) -> Option<usize> {
    let (mut at, mut depth, mut in_string) = (0, 0usize, false);
    loop {
        let next = at + memchr::memchr3(open, close, b'\\', text.get(at..)?)?;
        in_string ^= memchr::memchr_iter(b'"', &text[at..next]).count() % 2 == 1;
        at = next + 1;
        match text[next] {
            b'\\' => at += 1,
            _ if in_string => {}
            mark if mark == open => depth += 1,
            _ if depth == 0 => return Some(next),
            _ => depth -= 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Parses after every byte, which `push` would put off.
    fn read(text: &str) -> Result<(Vec<Value>, String), ApiError> {
        let (mut reader, mut items) = (ListReader::default(), Vec::new());
        let mut keep = |item: &str| items.push(serde_json::from_str(item).unwrap());
        for byte in text.bytes() {
            reader.push(&[byte], &mut keep)?;
            reader.parse(&mut keep)?;
        }
        let version = reader.finish(keep)?.resource_version;
        Ok((items, version))
    }

    #[test]
    fn a_list_gives_the_same_items_wherever_it_is_cut() {
        let item = |fields: Value| {
            let quoted = r#"é 🔥 } "managedFields":[ \"#;
            json!({"metadata": {"managedFields": fields, "name": "a"}, "spec": [quoted, -0.25, null, true]})
        };
        let fields =
            json!([{"k:{\"type\":\"]\"}": {}, "odd \\": ["[", [], "\\\"]"]}, {"managedFields": [1]}]);
        let list = json!({"count": 10, "items": [item(fields.clone()), item(fields)], "metadata": {"resourceVersion": "7"}});
        assert_eq!(read(&list.to_string()).unwrap(), (vec![item(json!([])); 2], "7".to_owned()));
        assert_eq!(read(&format!("{list:#}\n")).unwrap().0, list["items"].as_array().unwrap()[..]);
    }

    #[test]
    fn only_a_whole_list_is_taken_for_one() {
        let empty = r#"{"metadata":{"resourceVersion":"7"},"items":null}"#;
        assert_eq!(read(empty).unwrap(), (Vec::new(), "7".to_owned()));
        for end in
            [r#""items":[{}"#, r#""items":[{}]"#, r#""items":{}}"#, r#""items":[]}x"#, r#""items" []}"#]
        {
            assert!(read(&empty.replace(r#""items":null}"#, end)).is_err(), "{end}");
        }
        assert!(["", "<html>", r#"{"items":[]}"#].iter().all(|text| read(text).is_err()));
    }

    #[test]
    fn an_endless_object_is_refused() {
        let mut reader = ListReader::default();
        reader.push(br#"{"items":[""#, |_| {}).unwrap();
        let error = (0..40).find_map(|_| reader.push(&vec![b'a'; 1 << 20], |_| {}).err());
        assert!(matches!(error, Some(ApiError::TooLarge(OBJECT_CAP))), "{error:?}");
    }
}

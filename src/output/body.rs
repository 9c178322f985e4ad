//! The body of a reply. Its pieces are made and compressed as the client takes them, so a scrape of any size, or a
//! slow client, holds little memory.

use std::convert::Infallible;
use std::io::Write;

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::Frame;

pub type Body = UnsyncBoxBody<Bytes, Infallible>;

pub enum Text {
    Whole(String),
    Pieces(Box<dyn Iterator<Item = String> + Send>),
}

impl Text {
    pub fn into_body(self, gzip: bool) -> Body {
        match self {
            Text::Whole(text) if gzip => {
                Full::from(compressed([text].into_iter()).collect::<Vec<_>>().concat()).boxed_unsync()
            }
            Text::Whole(text) => Full::from(text).boxed_unsync(),
            Text::Pieces(pieces) if gzip => streamed(compressed(pieces)),
            Text::Pieces(pieces) => streamed(pieces.map(String::into_bytes)),
        }
    }
}

fn streamed(pieces: impl Iterator<Item = Vec<u8>> + Send + 'static) -> Body {
    let frames = pieces.filter(|piece| !piece.is_empty()).map(|piece| Ok(Frame::data(piece.into())));
    StreamBody::new(futures::stream::iter(frames)).boxed_unsync()
}

/// Writing to a vector cannot fail.
fn compressed(mut pieces: impl Iterator<Item = String>) -> impl Iterator<Item = Vec<u8>> {
    let mut encoder = Some(GzEncoder::new(Vec::new(), Compression::fast()));
    std::iter::from_fn(move || match pieces.next() {
        Some(piece) => {
            let encoder = encoder.as_mut()?;
            encoder.write_all(piece.as_bytes()).ok()?;
            Some(std::mem::take(encoder.get_mut()))
        }
        None => encoder.take()?.finish().ok(),
    })
}

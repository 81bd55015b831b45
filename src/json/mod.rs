//! The original's JSON, and the two text forms of a game: the transcript and the hashed log.
//!
//! Rules, cards, actions, events, legal actions, views and games implement serde's traits in the
//! original's shapes. `schemas/` describes each.
//!
//! ```
//! use amerikaner_replay::{Action, Deals, Game, Rules};
//!
//! let game = Game::new(Rules::STANDARD, Deals::Original(42))?;
//! let action: Action = serde_json::from_str(r#"{"type":"BUD","spiller":1,"bud":7}"#)?;
//! let (game, events) = game.apply(action)?;
//! assert_eq!(serde_json::to_string(&events)?, r#"[{"type":"BUD","spiller":1,"bud":7}]"#);
//!
//! let saved = serde_json::to_string(&game)?;
//! assert_eq!(serde_json::from_str::<Game>(&saved)?, game);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// Serializes as an object with these keys, in this order.
macro_rules! object {
    ($serializer:expr, { $($key:literal: $value:expr),* $(,)? }) => {{
        let mut map = serde::Serializer::serialize_map($serializer, None)?;
        $(serde::ser::SerializeMap::serialize_entry(&mut map, $key, &$value)?;)*
        serde::ser::SerializeMap::end(map)
    }};
}

pub(crate) use object;

/// Implements `Serialize` for each type, by a closure over the value and the serializer.
macro_rules! serialize {
    ($($type:ty: |$value:pat_param, $out:ident| $body:expr;)*) => {
        $(impl Serialize for $type {
            fn serialize<S: Serializer>(&self, $out: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                $body
            }
        })*
    };
}
#[cfg(feature = "tournament")]
pub(crate) use serialize;

/// Defines structs that go out as JSON. The tests make the OpenAPI file from them.
#[cfg(feature = "tournament")]
macro_rules! answers {
    ($($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(serde::Serialize)]
        #[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        $(#[$meta])*
        pub(crate) struct $name { $($(#[$field_meta])* pub(crate) $field: $type),* }
    )*};
}
#[cfg(feature = "tournament")]
pub(crate) use answers;

mod compare;
pub(crate) mod encoding;
pub(crate) mod hashed;
mod hashed_writer;
pub(crate) mod lines;
pub(crate) mod names;
pub(crate) mod node;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod numbers;
pub(crate) mod paper;
pub(crate) mod read;
mod state;
pub(crate) mod transcript;
mod transcript_writer;
mod usual_line;
mod write;

#[cfg(utf8_only)]
pub use encoding::COMPOSER;
pub(crate) use encoding::composed;
pub use hashed_writer::JsonLogWriter;
#[cfg(feature = "store")]
pub(crate) use hashed_writer::change_entries;
pub use transcript_writer::{TranscriptOptions, write_transcript};
#[cfg(feature = "server")]
pub(crate) use write::BriefView;

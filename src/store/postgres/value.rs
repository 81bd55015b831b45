//! What a statement takes. One that is not prepared must be told the type of each value.

use tokio_postgres::types::{ToSql, Type};

pub(super) type Values<'a> = &'a [&'a dyn Value];

pub(super) trait Value: ToSql + Sync {
    fn sql_type(&self) -> Type;
}

macro_rules! sql_types {
    ($($sql:ident: $($rust:ty),+;)+) => {$($(
        impl Value for $rust {
            fn sql_type(&self) -> Type {
                Type::$sql
            }
        }
    )+)+};
}

sql_types! {
    INT2: Option<i16>;
    INT8: i64, Option<i64>;
    TEXT: &str, String, Option<String>;
    BYTEA: &[u8], Vec<u8>;
    INT2_ARRAY: Vec<&Option<i16>>;
    INT8_ARRAY: Vec<i64>, Vec<&i64>, Vec<Option<i64>>;
    TEXT_ARRAY: Vec<String>, Vec<&String>, Vec<Option<String>>, Vec<&Option<String>>;
    BYTEA_ARRAY: Vec<&Vec<u8>>, Vec<Option<&[u8]>>;
}

/// A time travels as text, since its column is a `numeric`.
pub(super) fn time_text(time: Option<u64>) -> Option<String> {
    time.map(|time| time.to_string())
}

//! Checks claimed JSON against what the engine derived.

use serde::Serialize;
use serde_json::Value;

use super::composed;
use super::node::{Node, brief};
use super::read;
use crate::log::Fault;

pub(super) fn to_value(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("our values have string keys")
}

/// Fails at the first place where `claim` lacks or contradicts something in `truth`.
///
/// It allows what reading allows: further keys, short card ids, any letter case, a null that is
/// left out, and a set of cards in any order.
pub(super) fn compare(claim: Node<'_>, truth: &Value) -> Result<(), Fault> {
    let agrees = match (truth, claim.value) {
        _ if is_card(truth) => read::card(claim)? == read::card(Node::root(truth))?,
        (Value::Array(cards), _) if cards.first().is_some_and(is_card) => {
            read::cards(claim)? == read::cards(Node::root(truth))?
        }
        (Value::Array(items), Value::Array(claimed)) if items.len() == claimed.len() => {
            let mut items = items.iter();
            return claim
                .list(|claimed| compare(claimed, items.next().unwrap_or_default()))
                .map(drop);
        }
        (Value::Array(items), Value::Array(claimed)) => {
            return Err(claim.error(format!(
                "it lists {}, but the rules give {}: {}",
                claimed.len(),
                items.len(),
                outline(truth)
            )));
        }
        (Value::Object(fields), Value::Object(_)) => {
            // The type first: when it differs, the other fields make a poor explanation.
            let typed_first = fields.get_key_value("type").into_iter().chain(fields);
            return { typed_first }.try_for_each(|(key, value)| compare(claim.get(key), value));
        }
        (Value::String(name), Value::String(claimed)) => {
            name == claimed || name.to_uppercase() == composed(claimed).to_uppercase()
        }
        (Value::Number(number), Value::Number(claimed)) => number.as_f64() == claimed.as_f64(),
        (truth, claimed) => truth == claimed,
    };
    if agrees {
        Ok(())
    } else {
        Err(claim.error(format!(
            "it says {}, but the rules give {}",
            outline(claim.value),
            outline(truth)
        )))
    }
}

fn is_card(value: &Value) -> bool {
    value.get("farge").is_some()
}

/// A value in few words: a card by its id, and an event by its type.
fn outline(value: &Value) -> String {
    match (value, read::card(Node::root(value))) {
        (_, Ok(card)) => card.to_string(),
        (Value::Array(items), _) if items.len() <= 21 => {
            let by_type = items.iter().map(|item| outline(item.get("type").unwrap_or(item)));
            format!("[{}]", by_type.collect::<Vec<_>>().join(", "))
        }
        _ => brief(value),
    }
}

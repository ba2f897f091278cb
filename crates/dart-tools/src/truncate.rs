//! Shortens a result that paging cannot make small enough.

use serde::Serialize;
use serde_json::Value;

/// The longest text and list to keep, tried in turn. No text is cut below the length of a SHA-256.
const BOUNDS: [(usize, usize); 7] =
    [(8192, 500), (2048, 200), (512, 100), (256, 30), (256, 10), (128, 3), (64, 1)];

/// In bytes.
pub(crate) fn json_size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

/// Drops the items that a result far too large would lose anyway, so that they need not be masked.
pub(crate) fn drop_hopeless_items(result: &mut Value, max_size: usize) {
    let members = result.as_object_mut().into_iter().flat_map(|members| members.values_mut());
    for list in members.filter_map(Value::as_array_mut) {
        // The first bounds under which the list might fit. The margin is for what masking takes away.
        let might_fit = |&(characters, items): &(usize, usize)| {
            list.iter().take(items).map(|item| json_size(item).min(characters)).sum::<usize>() <= 2 * max_size
        };
        let first = BOUNDS.iter().position(might_fit).unwrap_or(BOUNDS.len());
        // It stays too large, so that the reply still says how it was cut.
        if let Some(&(_, items)) = BOUNDS[..first].last() {
            list.truncate(items);
        }
    }
}

/// Says what was cut, if anything had to be.
pub(crate) fn truncate_to_fit(result: &mut Value, max_size: usize) -> Option<String> {
    if json_size(result) <= max_size {
        return None;
    }
    for (characters, items) in BOUNDS {
        truncate(result, characters, items);
        if json_size(result) <= max_size {
            return Some(format!(
                "texts were cut at {characters} characters, marked …, and lists at {items} items"
            ));
        }
    }
    result.as_object_mut()?.retain(|_, member| !member.is_array() && !member.is_object());
    Some("every list and record was left out".to_owned())
}

fn truncate(value: &mut Value, characters: usize, items: usize) {
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(characters) {
                text.replace_range(end.., "…");
            }
        }
        Value::Array(list) => {
            list.truncate(items);
            list.iter_mut().for_each(|item| truncate(item, characters, items));
        }
        Value::Object(members) => members.values_mut().for_each(|member| truncate(member, characters, items)),
        _ => {}
    }
}

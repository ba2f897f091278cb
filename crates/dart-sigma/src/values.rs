//! Reads a record's fields, and their values as text.

use std::borrow::Cow;

use dart_core::Value;

/// A record's fields, by name.
pub(crate) type Fields<'a> = [(Cow<'a, str>, Value<'a>)];

#[inline]
pub(crate) fn field<'a>(fields: &'a Fields<'a>, name: &str) -> Option<&'a Value<'a>> {
    fields.iter().find(|(known, _)| known == name).map(|(_, value)| value)
}

/// Keywords search text and numbers. A time's digits would only match by chance.
pub(crate) fn is_searchable(value: &Value<'_>) -> bool {
    !matches!(value, Value::Time(_))
}

/// Offers a value, or each member of a list, as text until `accept` takes one.
pub(crate) fn any_text(value: &Value<'_>, accept: &mut impl FnMut(&str) -> bool) -> bool {
    match value {
        Value::Text(text) => accept(text),
        Value::Int(number) => accept(itoa::Buffer::new().format(*number)),
        Value::UInt(number) => accept(itoa::Buffer::new().format(*number)),
        Value::Float(number) => accept(&number.to_string()),
        Value::Bool(flag) => accept(if *flag { "true" } else { "false" }),
        Value::Time(time) => accept(&time.to_string()),
        Value::List(items) => items.iter().any(|item| any_text(item, accept)),
    }
}

/// A value as one text; the members of a list are joined by spaces.
pub(crate) fn text_of<'v>(value: &'v Value<'_>) -> Cow<'v, str> {
    if let Some(text) = value.as_str() {
        return text.into();
    }
    let mut texts = Vec::new();
    any_text(value, &mut |text| {
        texts.push(text.to_owned());
        false
    });
    texts.join(" ").into()
}

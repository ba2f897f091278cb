//! Who made a request: the peer, or the client that a proxy forwarded it for.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use dart_core::Record;
use dart_core::identity::is_public;

use super::present;

/// Parts of the names that logs give the headers in which proxies pass the client on, best first.
pub(super) const FORWARDING_HEADERS: [&str; 8] =
    ["forwardedfor", "xff", "realip", "connectingip", "clientip", "originalip", "forwarded", "fwd"];

/// Whether a column or a key is named after `header`, one of [`FORWARDING_HEADERS`].
pub(super) fn is_named_after(name: &str, header: &str) -> bool {
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    letters.to_ascii_lowercase().ends_with(header)
}

/// Adds the client as `address`, or as `client` where the server logged a name. Anyone can send a forwarding header,
/// so it counts only when the peer is on a private network, and the peer is then kept as `proxy`.
pub(super) fn with_client<'a>(
    record: Record<'a>,
    peer: &'a str,
    forwarded: Option<Cow<'a, str>>,
) -> Record<'a> {
    let address = address_in(peer);
    // A layout with no column for the peer has only the header to go by.
    let is_local = matches!(peer, "" | "-" | "localhost") || peer.starts_with("unix:");
    let is_proxy = address.map_or(is_local, |peer| !is_public(peer));
    let client = forwarded.as_deref().filter(|_| is_proxy).and_then(forwarded_client);
    let record = match (client.filter(|&client| Some(client) != address), address) {
        (Some(client), _) => {
            let proxy = address.map(|address| address.to_string()).or(present(peer).map(str::to_owned));
            record.with("address", client.to_string()).with_some("proxy", proxy)
        }
        // Only one spelling of an IPv4 address parses.
        (None, Some(_)) if peer.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.')) => {
            record.with("address", peer)
        }
        (None, Some(address)) => record.with("address", address.to_string()),
        (None, None) => record.with_some("client", present(peer)),
    };
    record.with_some("forwarded_for", forwarded)
}

/// Each proxy appends its own peer, so whatever stands before the last public address is only that client's word.
fn forwarded_client(list: &str) -> Option<IpAddr> {
    let is_somebody = |address: &IpAddr| !address.is_loopback() && !address.is_unspecified();
    let mut named = addresses(list).filter(is_somebody);
    named.clone().rfind(|&address| is_public(address)).or_else(|| named.next())
}

/// The addresses in `a, b`, in IIS's `a,+b` or in RFC 7239's `for=a;proto=https, for="[b]:80"`.
pub(super) fn addresses(list: &str) -> impl DoubleEndedIterator<Item = IpAddr> + Clone {
    list.split([',', ';', ' ', '+']).filter_map(|item| {
        let value = match item.split_once('=') {
            Some((key, value)) => key.eq_ignore_ascii_case("for").then_some(value)?,
            None => item,
        };
        address_in(value.trim_matches('"'))
    })
}

/// The address in `a`, `a:port`, `[a]:port` or `a%interface`.
pub(super) fn address_in(text: &str) -> Option<IpAddr> {
    if let Ok(address) = text.parse::<Ipv4Addr>() {
        return Some(address.into());
    }
    let bare = text.split('%').next()?.trim_matches(['[', ']']);
    let address = bare.parse().or_else(|_| text.parse().map(|socket: SocketAddr| socket.ip()));
    address.ok().map(|address: IpAddr| address.to_canonical())
}

//! Access entries whose values have names: JSON, `key=value` pairs and labelled tab-separated values.
//!
//! Each site chooses its names, mostly after nginx's variables. Caddy, Traefik, Envoy, Cloudflare and the
//! Elastic Common Schema have their own.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::client::address_in;
use super::columns;
use super::entry::Entry;
use crate::framework::Aliases;
use crate::json::leaves;
use crate::linux::stamp::Stamp;
use crate::network::request;

const METHODS: [&str; 9] = ["GET", "POST", "HEAD", "PUT", "DELETE", "OPTIONS", "PATCH", "CONNECT", "HTTP/"];
const VALUES: usize = 15;

static ALIASES: LazyLock<Aliases<VALUES>> = LazyLock::new(|| {
    Aliases::new([
        "timeiso8601 timelocal startutc startlocal starttime edgestarttimestamp timestamp time ts datetime date msec",
        "remoteaddr requestremoteip requestremoteaddr clientaddr downstreamremoteaddress remoteip remoteaddress \
         remotehost clienthost clientip clientaddress sourceip sourceaddress httpremoteaddr reqremoteaddress networkclientip srcip \
         src remote client ip",
        "httpxforwardedfor xforwardedfor requestheadersxforwardedfor requestxforwardedfor xforwardfor forwardedfor \
         xff httpcfconnectingip httpxrealip xrealip requestclientip realip",
        "httphost requesthost authority vhost virtualhost clientrequesthost urldomain host servername site domain",
        "remoteuser clientusername userid username user",
        "request requestline req httprequest",
        "requestmethod method httpmethod verb httprequestmethod clientrequestmethod reqmethod",
        "requesturi clientrequesturi urloriginal requestpath uri path uripath urlpath url requesturl requrl httpurl \
         httpuri",
        "querystring args query uriquery urlquery requestquery",
        "serverprotocol requestproto requestprotocol protocol proto httpversion clientrequestprotocol",
        "status downstreamstatus responsecode statuscode responsestatus httpresponsestatuscode edgeresponsestatus \
         httpstatus httpstatuscode resstatuscode code response",
        "bodybytessent bytessent downstreamcontentsize httpresponsebodybytes edgeresponsebytes responsesize bytesout \
         size bytes",
        "httpreferer httpreferrer referer referrer requestheadersreferer requestreferer httprequestreferrer \
         clientrequestreferer",
        "httpuseragent useragent requestheadersuseragent requestuseragent useragentoriginal clientrequestuseragent \
         reqheadersuseragent agent ua",
        // Network monitors log requests with such names too, but they are not the server.
        "flowid idorigh",
    ])
});

/// A quick test that spares most other messages from being parsed.
pub(super) fn may_hold_request(text: &str) -> bool {
    // Each has one of these letters, which most messages lack.
    memchr::memchr2(b'T', b'H', text.as_bytes()).is_some()
        && METHODS.iter().any(|method| text.contains(method))
}

/// Also says whether the JSON was whole, since the head of a file is not.
pub(super) fn from_json(json: &str) -> (Option<Entry<'_>>, bool) {
    let mut picker = ALIASES.picker();
    let is_whole = leaves::walk(json, |path, value| picker.offer(path, value)).is_ok();
    (entry(picker.finish()), is_whole)
}

/// Reads `key=value key="value"`, or `label:value` with tabs between.
pub(super) fn from_pairs(line: &str) -> Option<Entry<'_>> {
    let key_end = line.find(|character: char| !character.is_ascii_alphanumeric() && character != '_')?;
    let mut picker = ALIASES.picker();
    match line.as_bytes()[key_end] {
        b'=' => columns::all(line).for_each(|column| picker.offer(&[column.key], column.value.into())),
        b':' if line.contains('\t') => {
            let pairs = line.split('\t').filter_map(|pair| pair.split_once(':'));
            pairs.for_each(|(label, value)| picker.offer(&[label], value.into()));
        }
        _ => return None,
    }
    entry(picker.finish())
}

fn entry(values: [Option<Cow<'_, str>>; VALUES]) -> Option<Entry<'_>> {
    let [time, peer, forwarded_for, site, user, line, method, target, query, version, rest @ ..] = values;
    let [status, bytes, referrer, user_agent, None] = rest else { return None };
    let stamp = Stamp::parse_value(time?.trim_matches(['[', ']']))?;
    let status = status?.parse().ok().filter(|&status| status < 1000)?;
    // Where nothing else names the client, `host` is Apache's `%h`.
    let (peer, site) = match site {
        Some(host) if peer.is_none() && forwarded_for.is_none() && address_in(&host).is_some() => {
            (Some(host), None)
        }
        site => (peer, site),
    };
    if peer.is_none() && forwarded_for.is_none() {
        return None;
    }
    let is_request_line = |line: &Cow<'_, str>| request::split_line(line).is_some();
    let request = match (line, method, target) {
        (Some(line), ..) if is_request_line(&line) => line,
        (line, Some(method), target) => request_line(&method, &target.or(line)?, query, version)?.into(),
        // What was sent to the server was not HTTP.
        (line, None, _) => line.filter(|_| status == 400)?,
    };
    Some(Entry {
        peer: peer.unwrap_or_default(),
        forwarded_for,
        site,
        user,
        status: Some(status),
        bytes: bytes.and_then(|bytes| bytes.parse().ok()),
        referrer,
        user_agent,
        ..Entry::new(stamp, request)
    })
}

fn request_line(
    method: &str,
    target: &str,
    query: Option<Cow<'_, str>>,
    version: Option<Cow<'_, str>>,
) -> Option<String> {
    let mut line = request::is_method(method.as_bytes()).then(|| format!("{method} {target}"))?;
    if let Some(query) = query.filter(|_| !target.contains('?')) {
        line.extend(["?", query.trim_start_matches('?')]);
    }
    if let Some(version) = version.filter(|version| version.starts_with("HTTP/")) {
        line.extend([" ", &version]);
    }
    Some(line)
}

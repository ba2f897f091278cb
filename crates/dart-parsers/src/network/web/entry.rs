//! One request in an access log, whichever layout it was read from.

use std::borrow::Cow;

use dart_core::{Host, Record};

use super::client::with_client;
use super::present;
use crate::linux::stamp::Stamp;
use crate::network::{request, url};

pub(super) struct Entry<'a> {
    pub(super) stamp: Stamp,
    /// Whoever connected to the server. Empty when only a forwarding header was logged.
    pub(super) peer: Cow<'a, str>,
    pub(super) forwarded_for: Option<Cow<'a, str>>,
    pub(super) site: Option<Cow<'a, str>>,
    pub(super) user: Option<Cow<'a, str>>,
    /// `GET /a?b HTTP/1.1`, or whatever was sent in its place.
    pub(super) request: Cow<'a, str>,
    pub(super) status: Option<u16>,
    pub(super) bytes: Option<u64>,
    pub(super) referrer: Option<Cow<'a, str>>,
    pub(super) user_agent: Option<Cow<'a, str>>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(stamp: Stamp, request: Cow<'a, str>) -> Self {
        Self {
            stamp,
            peer: "".into(),
            forwarded_for: None,
            site: None,
            user: None,
            request,
            status: None,
            bytes: None,
            referrer: None,
            user_agent: None,
        }
    }

    /// Load balancers log the whole URL, even though the client sent only its path.
    pub(super) fn move_site_out_of_target(&mut self) {
        if let Some((method, target)) = self.request.split_once(' ')
            && let Some(rest) = target.strip_prefix("https://").or(target.strip_prefix("http://"))
            && let Some(slash) = rest.find('/')
        {
            self.site = present(&url::without_port(&rest[..slash])).map(|site| site.to_owned().into());
            self.request = format!("{method} {}", &rest[slash..]).into();
        }
    }

    pub(super) fn describe(&'a self, record: Record<'a>, host: &Host) -> Record<'a> {
        let (time, assumed) = self.stamp.to_utc(host);
        let mut record = record.at(time, "requested").assuming(assumed);
        record.fields.reserve(12);
        let record = with_client(record, &self.peer, self.forwarded_for.as_deref().map(Into::into))
            .with_some("domain", self.site.as_deref().map(url::without_port))
            .with_some("user", self.user.as_deref());
        let record = match request::split_line(&self.request) {
            Some((method, target, version)) => {
                request::with_target(record.with("method", method), target).with_some("version", version)
            }
            // Not HTTP at all, such as a TLS handshake sent to the plain port.
            None => record.with_some("decoded", present(&self.request).map(request::decode)),
        };
        (record.with_some("status", self.status).with_some("bytes", self.bytes))
            .with_some("referrer", self.referrer.as_deref())
            .with_some("user_agent", self.user_agent.as_deref())
    }
}

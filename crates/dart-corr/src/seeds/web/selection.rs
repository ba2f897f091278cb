//! Chooses which of a busy site's requests the graph holds, so that its size does not follow the log's.
//!
//! The trace and the site's story ask about a client's other requests, about who else used a page, and about the
//! requests just around a server's shell. So the graph holds all requests of the notable clients, a few witnesses for
//! each of their pages, and the totals. Those questions then get the answers that all requests would give.

use std::net::IpAddr;

use dart_core::identity::address_of;
use dart_core::{Host, Slot, Time};
use dart_store::{FactPart, FactRow, Result, Timeline};
use rayon::prelude::*;

use super::request::{Act, Request};
use super::survey::{Focus, Row, Survey, Wanted, client_of};
use super::visit::MAX_PLANTED_CLIENTS;
use crate::graph::{GraphBuilder, Map, OmittedRequests, REQUEST_SECONDS, Set, address_in_name};

/// A fact's part, and its row there.
type Place = (usize, usize);

struct Selection<'s> {
    parts: Vec<FactPart<'s>>,
    rows: Vec<Vec<Row>>,
    /// Those whose requests are all kept.
    clients: Set<IpAddr>,
    /// When servers started programs, in order.
    starts: Vec<i64>,
    web_shell_rules: Set<&'s str>,
}

/// What the kept requests did with one page.
#[derive(Clone, Copy, Default)]
struct KeptUse {
    /// When it was first served as a script, or first taken for a web shell by a rule.
    as_script: Option<Time>,
    as_web_shell: Option<Time>,
}

/// What the other clients did with one page on one host.
#[derive(Default)]
struct OtherUse {
    /// With the kept ones.
    requests: usize,
    first: Option<(Time, Place)>,
    first_served: Option<(Time, Place)>,
    /// One more than a planted page can have is enough.
    served: Vec<(IpAddr, Place)>,
}

impl GraphBuilder {
    /// Has all of a timeline's facts but the requests of ordinary visitors.
    pub fn without_ordinary_requests(hosts: &[Host], timeline: &Timeline, focus: &Focus<'_>) -> Result<Self> {
        let parts = timeline.fact_parts();
        let wanted = Wanted::new(focus);
        let surveyed =
            parts.par_iter().map(|part| Survey::from_part(part, &wanted)).collect::<Result<Vec<_>>>()?;
        let (surveys, rows): (Vec<_>, _) = surveyed.into_iter().unzip();
        let survey = surveys.into_iter().fold(Survey::default(), Survey::merged);
        let web_shell_rules =
            focus.rules.iter().filter(|rule| rule.techniques.iter().any(|it| it == "T1505.003"));
        let mut selection = Selection {
            parts,
            rows,
            clients: survey.notable_clients(),
            starts: Vec::new(),
            web_shell_rules: web_shell_rules.map(|rule| rule.id.as_str()).collect(),
        };
        selection.clients.extend(focus.entities.iter().filter_map(|(_, value)| address_of(value)));

        let mut others = selection.builder(hosts, |row| row == Row::NoRequest)?;
        others.add_picked(timeline, &focus.picked)?;
        let others = others.build();
        selection.clients.extend(others.texts.iter().filter_map(address_of));
        let names = others.hosts.iter().filter_map(|host| host.name.as_deref());
        selection.clients.extend(names.filter_map(|name| address_of(&address_in_name(name))));
        selection.starts = others.server_starts();
        drop(others);

        let pages = selection.select()?;
        let mut builder = selection.builder(hosts, |row| row != Row::LeftOut)?;
        survey.totals.iter().for_each(|(host, &total)| builder.count_requests(host, None, total));
        pages.iter().for_each(|((page, host), used)| builder.count_requests(host, Some(page), used.requests));
        builder.omit(OmittedRequests { whole_clients: selection.clients, accounts: survey.accounts });
        Ok(builder)
    }
}

impl Selection<'_> {
    fn builder(&self, hosts: &[Host], is_taken: fn(Row) -> bool) -> Result<GraphBuilder> {
        let mut builder = GraphBuilder::for_hosts(hosts);
        for (part, rows) in self.parts.iter().zip(&self.rows) {
            let taken: Vec<_> = rows.iter().map(|&row| is_taken(row)).collect();
            part.each_of(&taken, &mut |row| builder.add(row))?;
        }
        Ok(builder)
    }

    /// Marks the rows to keep, and gives the use of each page that matters, by page and host.
    fn select(&mut self) -> Result<Map<(String, String), OtherUse>> {
        if !self.starts.is_empty() {
            let near = self.fold(|found: &mut Set<_>, _, row, _| {
                if self.is_near_start(row)
                    && Request::from_fact(row).is_none_or(|it| it.could_carry_command())
                {
                    found.extend(client_of(row));
                }
            })?;
            self.clients.extend(near.into_iter().flatten());
        }
        let pages = self.keep(&Set::default())?;
        let others = self.other_uses(&pages)?;
        let clients = self.clients.len();
        let mut web_shells = Set::default();
        for ((page, _), other) in &others {
            let is_first = |own: Time| other.first_served.is_none_or(|(other, _)| own <= other);
            let may_be_planted =
                pages[page].as_script.is_some_and(is_first) && other.served.len() < MAX_PLANTED_CLIENTS;
            if may_be_planted {
                // Whoever else knows of it is traced too.
                self.clients.extend(other.served.iter().map(|(client, _)| *client));
            }
            if pages[page].as_web_shell.is_some() || may_be_planted && other.first.is_some() {
                web_shells.insert(page.as_str());
            }
            let firsts = [other.first, other.first_served].into_iter().flatten().map(|(_, place)| place);
            for (part, index) in firsts.chain(other.served.iter().map(|(_, place)| *place)) {
                self.rows[part][index] = Row::Kept;
            }
        }
        if self.clients.len() > clients || !web_shells.is_empty() {
            self.keep(&web_shells)?;
        }
        Ok(others)
    }

    /// Keeps the requests of the chosen clients, those near a server's start and those for `pages`. Gives the pages
    /// among them of which it matters who else used them.
    fn keep(&mut self, pages: &Set<&str>) -> Result<Map<String, KeptUse>> {
        if self.clients.is_empty() && self.starts.is_empty() {
            return Ok(Map::default());
        }
        let found =
            self.fold(|(kept, used): &mut (Vec<_>, Map<String, KeptUse>), place, row, is_chosen| {
                let page = row.fact.get(Slot::Object).unwrap_or_default();
                let is_near = self.is_near_start(row);
                if !is_chosen && !is_near && !pages.contains(page) {
                    return;
                }
                kept.push(place);
                let served = Request::from_fact(row).filter(Request::is_served);
                let is_script = served.as_ref().is_some_and(Request::is_script);
                let is_web_shell = row.rules.lines().any(|rule| self.web_shell_rules.contains(rule));
                if is_near
                    || is_script
                    || is_web_shell
                    || served.is_some_and(|it| it.act() == Some(Act::Downloaded))
                {
                    let own = KeptUse {
                        as_script: row.time.filter(|_| is_script),
                        as_web_shell: row.time.filter(|_| is_web_shell),
                    };
                    used.entry(page.to_owned()).or_default().add(own);
                }
            })?;
        let mut all = Map::<_, KeptUse>::default();
        for (kept, used) in found {
            kept.into_iter().for_each(|(part, index): Place| self.rows[part][index] = Row::Kept);
            used.into_iter().for_each(|(page, used)| all.entry(page).or_default().add(used));
        }
        Ok(all)
    }

    fn other_uses(&self, pages: &Map<String, KeptUse>) -> Result<Map<(String, String), OtherUse>> {
        let mut all = Map::<_, OtherUse>::default();
        if pages.is_empty() {
            return Ok(all);
        }
        let found = self.fold(|used: &mut Map<(&str, String), OtherUse>, place, row, is_chosen| {
            let Some((page, _)) = pages.get_key_value(row.fact.get(Slot::Object).unwrap_or_default()) else {
                return;
            };
            let first = row.time.filter(|_| !is_chosen).map(|time| (time, place));
            let served = client_of(row)
                .filter(|_| !is_chosen && Request::from_fact(row).is_some_and(|it| it.is_served()));
            let own = OtherUse { requests: 1, first, first_served: served.and(first), served: Vec::new() };
            let page = used.entry((page, row.host.unwrap_or_default().to_owned())).or_default();
            page.add(own);
            served.into_iter().for_each(|client| page.add_served(client, place));
        })?;
        for ((page, host), used) in found.into_iter().flatten() {
            all.entry((page.to_owned(), host)).or_default().add(used);
        }
        Ok(all)
    }

    fn is_near_start(&self, request: &FactRow<'_>) -> bool {
        request.time.map(Time::unix_seconds).is_some_and(|time| {
            let next = self.starts.partition_point(|&start| start < time - REQUEST_SECONDS);
            self.starts.get(next).is_some_and(|&start| start <= time + REQUEST_SECONDS)
        })
    }

    /// Folds the requests of each part, on all cores. Each comes with whether its client is a chosen one.
    fn fold<T: Default + Send>(
        &self,
        add: impl Fn(&mut T, Place, &FactRow<'_>, bool) + Sync,
    ) -> Result<Vec<T>> {
        let slots = [&Request::SLOTS[..], &[Slot::Address]].concat();
        let fold_part = |number: usize| {
            let mut folded = T::default();
            let mut rows = self.rows[number].iter().enumerate();
            if self.rows[number].iter().any(|&row| row != Row::NoRequest) {
                self.parts[number].skim(&slots, false, &mut |row| {
                    if let Some((index, Row::Kept | Row::LeftOut)) = rows.next() {
                        let is_chosen = client_of(row).is_some_and(|client| self.clients.contains(&client));
                        add(&mut folded, (number, index), row, is_chosen);
                    }
                })?;
            }
            Ok(folded)
        };
        (0..self.parts.len()).into_par_iter().map(fold_part).collect()
    }
}

fn earlier<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    one.into_iter().chain(other).min()
}

impl KeptUse {
    fn add(&mut self, other: Self) {
        self.as_script = earlier(self.as_script, other.as_script);
        self.as_web_shell = earlier(self.as_web_shell, other.as_web_shell);
    }
}

impl OtherUse {
    fn add(&mut self, later: Self) {
        self.requests += later.requests;
        self.first = earlier(self.first, later.first);
        self.first_served = earlier(self.first_served, later.first_served);
        later.served.into_iter().for_each(|(client, place)| self.add_served(client, place));
    }

    fn add_served(&mut self, client: IpAddr, place: Place) {
        if self.served.len() <= MAX_PLANTED_CLIENTS && self.served.iter().all(|(known, _)| *known != client) {
            self.served.push((client, place));
        }
    }
}

//! What one client tried on a site, and what it reached.

use std::collections::BTreeMap;

use super::request::{Act, Request};
use crate::graph::{DAY, HOUR, MINUTE, Map, NodeId, Set, Sym};

pub(super) const BURST_SECONDS: i64 = 10 * MINUTE;
pub(super) const MIN_MISSING_PAGES: usize = 20;
/// More than a person who has forgotten a password tries in ten minutes.
pub(super) const MIN_GUESSES: usize = 15;
/// A page that is served to more clients than this is one of the site's own.
pub(super) const MAX_PLANTED_CLIENTS: usize = 3;

/// Who was served a page.
pub(super) struct PageUse {
    pub(super) first_client: Sym,
    pub(super) first_time: i64,
    pub(super) clients: Set<Sym>,
}

pub(super) type Pages = Map<Sym, PageUse>;
pub(super) type Requests<'v> = Vec<&'v Request<'v>>;

pub(super) struct Visit<'v> {
    /// In order of time.
    pub(super) requests: Requests<'v>,
    /// Its requests for pages that are not there, if it searched for them.
    pub(super) probes: Requests<'v>,
    pub(super) guesses: Requests<'v>,
    /// The attempt that ended a run of guesses with another answer.
    pub(super) right_guess: Option<&'v Request<'v>>,
    /// The logon after which the administration answered it.
    pub(super) admission: Option<&'v Request<'v>>,
    pub(super) acts: BTreeMap<Act, Requests<'v>>,
}

impl<'v> Visit<'v> {
    pub(super) fn new(requests: Requests<'v>, pages: &Pages) -> Self {
        let probes = probes(&requests);
        let logins: Requests<'v> = requests.iter().copied().filter(|it| it.is_login()).collect();
        let (guesses, right_guess) = guessing(&requests, &logins);
        let stock_size = stock_size(&requests);
        let is_real = |request: &Request<'_>| request.is_post() || !is_about(request.size, stock_size);
        let real: Requests<'v> = requests.iter().copied().filter(|it| is_real(it)).collect();
        let swept = swept(&requests);
        let deliberate: Requests<'v> = real.iter().copied().filter(|it| !swept.contains(&it.id)).collect();
        // Every customer has pages behind a logon, so these count only for a client that had been trying its luck.
        let has_tried = !probes.is_empty() || !guesses.is_empty();
        let opened = if has_tried { opened_pages(&requests, &swept) } else { None };
        let admission = admission(&deliberate, &logins).or(opened.as_ref().map(|(logon, _)| *logon));
        let mut visit = Self { requests, probes, guesses, right_guess, admission, acts: BTreeMap::new() };
        visit.acts = visit.find_acts(&real, &swept, pages);
        if let Some((_, opened)) = opened {
            let unnamed = opened.into_iter().filter(|it| it.act().is_none());
            for request in unnamed {
                visit.acts.entry(Act::ReadClosedPage).or_default().push(request);
            }
        }
        visit
    }

    fn find_acts(
        &self,
        real: &[&'v Request<'v>],
        swept: &Set<NodeId>,
        pages: &Pages,
    ) -> BTreeMap<Act, Requests<'v>> {
        let let_in = self.admission.or(self.right_guess).map_or(i64::MAX, |logon| logon.time);
        let is_private = |page| pages.get(&page).is_none_or(|it| it.clients.len() <= 2);
        let mut planter = Planter { pages, placed: None, missing: Set::default(), planted: Set::default() };
        let mut acts = BTreeMap::<_, Vec<_>>::new();
        for &request in real {
            let act = match request.act() {
                _ if !swept.contains(&request.id) && planter.is_planted(request) => {
                    Some(Act::UsedPlantedPage)
                }
                // What many are given is published.
                Some(Act::Downloaded) if !is_private(request.page) && !request.is_admin() => None,
                act if request.time >= let_in => act,
                // Without a logon, a redirection only leads to the logon page.
                Some(Act::Uploaded) if request.is_served() || !request.is_admin() => Some(Act::Uploaded),
                Some(Act::Downloaded) if request.is_data_file() && request.size != Some(0) => {
                    Some(Act::Downloaded)
                }
                _ => None,
            };
            planter.note(request, act);
            if let Some(act) = act {
                acts.entry(act).or_default().push(request);
            }
        }
        acts
    }

    pub(super) fn did(&self, act: Act) -> &[&'v Request<'v>] {
        self.acts.get(&act).map_or(&[], Vec::as_slice)
    }

    /// Whether it has worked in the administration on several days.
    pub(super) fn is_regular(&self) -> bool {
        let days: Set<_> = self.did(Act::ReadAdminPage).iter().map(|it| it.time / DAY).collect();
        days.len() >= 3
    }
}

/// Finds the pages that came to be through one client's own requests.
struct Planter<'p> {
    pages: &'p Pages,
    /// When the site last took a form from it, and whether it has uploaded something to the administration.
    placed: Option<(i64, bool)>,
    missing: Set<Sym>,
    planted: Set<Sym>,
}

impl Planter<'_> {
    fn note(&mut self, request: &Request<'_>, act: Option<Act>) {
        // Not every form that takes a file or code says so in its name.
        if request.is_taken() && !request.is_login() && act != Some(Act::UsedPlantedPage) {
            let was_deployed = self.placed.is_some_and(|(_, is_deployment)| is_deployment);
            self.placed =
                Some((request.time, was_deployed || act == Some(Act::Uploaded) && request.is_admin()));
        }
        if request.status == 404 {
            self.missing.insert(request.page);
        }
    }

    fn is_planted(&mut self, request: &Request<'_>) -> bool {
        let Some(page) = self.pages.get(&request.page).filter(|_| request.is_served()) else { return false };
        let is_first_use = page.first_client == request.client && page.first_time == request.time;
        if is_first_use
            && page.clients.len() <= MAX_PLANTED_CLIENTS
            && request.is_script()
            && !request.is_admin()
            && !request.is_login()
        {
            let placed = self.placed.filter(|(time, _)| request.time - time <= HOUR);
            let is_out_of_place = request.is_in_content_folder() || self.missing.contains(&request.page);
            // Tomcat gives each application a folder of its own.
            let is_deployed = |is_deployment| is_deployment && request.path.contains(".jsp");
            // A folder's empty index page answers everyone.
            let is_used = |is_deployment| request.has_input() || is_deployment && request.size != Some(0);
            if placed.is_some_and(|(_, it)| is_used(it) && (is_out_of_place || is_deployed(it))) {
                self.planted.insert(request.page);
            }
        }
        self.planted.contains(&request.page)
    }
}

/// Whether a size is within a twentieth of another.
fn is_about(size: Option<u64>, other: Option<u64>) -> bool {
    size.zip(other).is_some_and(|(size, other)| size.abs_diff(other) <= other / 20)
}

/// Whether `count` of these lie within ten minutes.
fn has_burst(requests: &[&Request<'_>], count: usize) -> bool {
    requests.windows(count).any(|run| run[count - 1].time - run[0].time <= BURST_SECONDS)
}

/// A crawler meets missing pages too, but finds far more than it misses.
fn probes<'v>(requests: &[&'v Request<'v>]) -> Requests<'v> {
    let mut seen = Set::default();
    let missing: Requests<'v> =
        requests.iter().copied().filter(|it| it.is_missing() && seen.insert(it.page)).collect();
    let found: Set<_> =
        requests.iter().filter(|it| it.is_served() && !it.is_asset()).map(|it| it.page).collect();
    if missing.len() > found.len() && has_burst(&missing, MIN_MISSING_PAGES) { missing } else { Vec::new() }
}

/// The requests that were answered in the midst of a word list. They found something that is open to anyone.
fn swept(requests: &[&Request<'_>]) -> Set<NodeId> {
    const NEIGHBOURS: usize = 6;
    const MIN_MISSES: usize = 2;
    let hits = requests.iter().enumerate().filter(|(_, it)| it.status < 400);
    let swept = hits.filter(|&(index, hit)| {
        let is_miss =
            |it: &&&Request<'_>| it.is_missing() && it.agent == hit.agent && (it.time - hit.time).abs() <= 10;
        let (before, after) = requests.split_at(index);
        before.iter().rev().take(NEIGHBOURS).filter(is_miss).count() >= MIN_MISSES
            && after.iter().take(NEIGHBOURS).filter(is_miss).count() >= MIN_MISSES
    });
    swept.map(|(_, it)| it.id).collect()
}

/// The size of the one page with which some sites answer whatever they are asked.
fn stock_size(requests: &[&Request<'_>]) -> Option<u64> {
    const MIN_PAGES: usize = 10;
    let mut seen = Set::default();
    let served = requests.iter().filter(|it| it.is_served() && !it.is_asset() && seen.insert(it.page));
    let mut sizes: Vec<_> = served.filter_map(|it| it.size).collect();
    sizes.sort_unstable();
    let median = sizes.get(sizes.len() / 2).copied();
    let alike = sizes.iter().filter(|&&size| is_about(Some(size), median)).count();
    median.filter(|_| alike >= MIN_PAGES && alike * 3 >= sizes.len() * 2)
}

/// The longest run of attempts on one page that all got the same answer, and the attempt that got a better one.
fn guessing<'v>(
    requests: &[&'v Request<'v>],
    logins: &[&'v Request<'v>],
) -> (Requests<'v>, Option<&'v Request<'v>>) {
    let mut runs = BTreeMap::<_, Requests<'v>>::new();
    logins.iter().for_each(|&it| runs.entry((it.page, it.status)).or_default().push(it));
    let runs = runs.into_values().filter(|run| has_burst(run, MIN_GUESSES));
    let Some(run) = runs.max_by_key(Vec::len) else { return Default::default() };
    let wrong = run[0];
    let is_right = |request: &&Request<'_>| {
        let is_better = match wrong.status {
            200 => [302, 303].contains(&request.status) && request.is_login(),
            // The server itself asked for the password, so any request may carry it.
            401 if !wrong.is_post() => request.is_served(),
            400..=403 | 422 => request.is_taken(),
            _ => false,
        };
        is_better && request.page == wrong.page && request.time <= run[run.len() - 1].time + HOUR
    };
    // A client that was let in before had no need to guess: many people share its address, or each page asks anew.
    let right = requests.iter().copied().find(is_right);
    match right {
        Some(right) if run.partition_point(|it| it.time <= right.time) < MIN_GUESSES => Default::default(),
        _ => (run, right),
    }
}

/// The logon after which pages were served that had sent the client away, whatever they are called, and those requests.
fn opened_pages<'v>(
    requests: &[&'v Request<'v>],
    swept: &Set<NodeId>,
) -> Option<(&'v Request<'v>, Requests<'v>)> {
    let mut closed = Map::default();
    let mut latest_logon = None;
    let mut found: Option<(_, Requests<'v>)> = None;
    for &request in requests.iter().filter(|it| !it.is_asset()) {
        let target = (request.page, request.query, request.is_post());
        if request.is_login() {
            latest_logon = Some(request).filter(|it| it.status < 400);
        } else if [302, 303, 401].contains(&request.status) {
            closed.insert(target, request.id);
        } else if request.is_served()
            && !request.is_post()
            && !swept.contains(&request.id)
            && let Some(logon) = latest_logon.filter(|it| closed.get(&target).is_some_and(|&id| id < it.id))
        {
            found.get_or_insert((logon, Vec::new())).1.push(request);
        }
    }
    found
}

/// A logon page is served to anyone. Behind it, pages differ.
fn admission<'v>(real: &[&'v Request<'v>], logins: &[&'v Request<'v>]) -> Option<&'v Request<'v>> {
    let is_inside = |it: &&Request<'_>| it.is_admin() && it.is_served() && !it.is_login();
    let inside: Requests<'v> = real.iter().copied().filter(is_inside).collect();
    if let Some(&named) = inside.iter().find(|it| it.has_user) {
        return Some(named);
    }
    let first_login =
        logins.iter().find(|it| it.status < 400 || it.status == 401).map_or(i64::MAX, |it| it.time);
    // Where the server itself asks for the password, there is no form.
    let login_page = logins.iter().find(|it| it.status != 401).map(|it| it.page);
    let is_front = |it: &Request<'_>| Some(it.page) == login_page && it.query.is_empty();
    let form = inside.iter().find(|it| is_front(it)).or(inside.first().filter(|it| it.time < first_login));
    // With a stolen cookie there is no logon, and only a form that was taken shows that the client is in.
    let since = first_login.min(inside.iter().find(|it| it.is_post()).map_or(i64::MAX, |it| it.time - HOUR));
    let is_form = |it: &Request<'_>| {
        is_about(it.size, form.and_then(|form| form.size)) || it.size.is_none() && is_front(it)
    };
    let mut behind = inside.iter().copied().filter(|it| it.time >= since && !is_form(it));
    let first = behind.next()?;
    let is_another =
        |it: &Request<'_>| (it.page, it.query) != (first.page, first.query) && !is_about(it.size, first.size);
    let logon = logins.iter().rev().copied().find(|it| it.time <= first.time && it.status < 400);
    // A stranger's form is redirected too, to the logon page.
    let is_change =
        |it: &Request<'_>| it.is_taken() && (it.is_served() || logon.is_some_and(|logon| !logon.is_served()));
    let has_changed =
        || real.iter().any(|it| it.time >= first.time && it.is_admin() && !it.is_login() && is_change(it));
    let is_in = behind.any(is_another) || has_changed();
    is_in.then(|| logon.filter(|it| first.time - it.time <= HOUR).unwrap_or(first))
}

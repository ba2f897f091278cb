//! Makes a result of what a tool found, with as many items as fit in a reply.

use std::collections::{BTreeMap, HashMap, HashSet};

use dart_audit::{Answer, AnswerStatus};
use dart_case::Case;
use dart_core::StoredRecord;
use dart_store::Page;
use serde_json::Value;

use crate::error::Result;
use crate::selection::select_fields;
use crate::tool::{Found, Request};
use crate::truncate::json_size;

/// The first records of a page show how large the rest are.
const SAMPLE_RECORDS: usize = 8;

pub(crate) struct Fitted {
    pub(crate) result: Value,
    pub(crate) lowered_limit: Option<usize>,
}

/// Lowers the limit until the reply takes no more than `max_size` bytes, or has one item.
pub(crate) fn page_that_fits(
    case: &Case,
    Request { args, mut page, fields }: Request,
    max_size: Option<usize>,
    find: &dyn Fn(Value, Page) -> Result<Found>,
) -> Result<Fitted> {
    let mut records = Records { case, fetched: HashMap::new() };
    let mut lowered_limit = None;
    let mut found = find(args.clone(), page)?;
    while let Some(max_size) = max_size.filter(|_| page.limit > 1)
        && let Some(size) = records.size_beyond(&found, &fields, max_size)?
    {
        let on_page = match (found.answer.total as usize).saturating_sub(page.offset) {
            0 => page.limit,
            remaining => remaining.min(page.limit),
        };
        // Items differ in size, so it aims a tenth below what would just fit.
        page.limit = (on_page * max_size / size * 9 / 10).max(1);
        lowered_limit = Some(page.limit);
        if is_plain_list(&found, on_page) {
            found.refs.truncate(page.limit);
        } else {
            found = find(args.clone(), page)?;
        }
    }
    Ok(Fitted { result: records.into_result(found, page)?, lowered_limit })
}

/// Whether a shorter page is the start of this one, so that the search need not be made again.
fn is_plain_list(Found { answer, refs }: &Found, on_page: usize) -> bool {
    let has_more = !answer.groups.is_empty() || !answer.derived.is_empty() || answer.cursor.is_some();
    answer.refs_digest.is_some() && refs.len() == on_page && !has_more
}

/// Each once, in order.
fn refs_of(Found { answer, refs }: &Found) -> Vec<&String> {
    let mut seen = HashSet::new();
    answer.groups.iter().flat_map(|group| &group.refs).chain(refs).filter(|it| seen.insert(*it)).collect()
}

/// The records that have been fetched for one call. A tool only names refs, so that it cannot make a record up.
struct Records<'c> {
    case: &'c Case,
    fetched: HashMap<String, StoredRecord>,
}

impl Records<'_> {
    fn fetch(&mut self, refs: &[&String]) -> Result<()> {
        let missing: Vec<_> =
            refs.iter().filter(|it| !self.fetched.contains_key(**it)).map(|&it| it.clone()).collect();
        let records = self.case.timeline().records(&missing)?;
        self.fetched.extend(records.into_iter().map(|record| (record.reference.clone(), record)));
        Ok(())
    }

    /// About how large the reply would be, if that is more than `max_size`. Only records that may fit are fetched.
    fn size_beyond(&mut self, found: &Found, fields: &[String], max_size: usize) -> Result<Option<usize>> {
        let refs = refs_of(found);
        let without_records = json_size(&found.answer);
        let mut count = refs.len().min(SAMPLE_RECORDS);
        loop {
            self.fetch(&refs[..count])?;
            let records: Vec<_> = refs[..count].iter().filter_map(|it| self.fetched.get(*it)).collect();
            let mut shown =
                serde_json::json!({ "sources": self.sources(records.iter().copied())?, "records": records });
            select_fields(&mut shown, fields);
            let size = json_size(&shown);
            if without_records + size > max_size {
                return Ok(Some(without_records + size * refs.len().max(1) / count.max(1)));
            }
            if count == refs.len() {
                return Ok(None);
            }
            // Next, a little more than would fit.
            count = (count * (max_size - without_records) / size * 9 / 8 + 1).max(count + 1).min(refs.len());
        }
    }

    fn sources<'r>(
        &self,
        records: impl Iterator<Item = &'r StoredRecord>,
    ) -> Result<BTreeMap<String, String>> {
        let mut sources = BTreeMap::new();
        for record in records {
            if !sources.contains_key(&record.source)
                && let Some(file) = self.case.original(&record.source)?
            {
                sources.insert(file.source, file.sha256);
            }
        }
        Ok(sources)
    }

    fn into_result(mut self, found: Found, page: Page) -> Result<Value> {
        let refs = refs_of(&found);
        self.fetch(&refs)?;
        let records: Vec<_> = refs.into_iter().filter_map(|it| self.fetched.remove(it)).collect();
        let sources = self.sources(records.iter())?;
        let mut answer = found.answer;
        if answer.total > 0 {
            answer.answer = AnswerStatus::Found;
        }
        let next_offset = page.offset.saturating_add(page.limit);
        if answer.cursor.is_none() && (next_offset as u64) < answer.total {
            answer.cursor = Some(next_offset.to_string());
        }
        Ok(serde_json::to_value(Answer { records, sources, ..answer })?)
    }
}

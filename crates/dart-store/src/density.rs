//! How many records each log holds over time.

use serde::Deserialize;

use crate::Timeline;
use crate::error::Result;

const BINS_IN_ALL: i64 = 400;
const BINS_IN_FOCUS: i64 = 800;
const WEEK: i64 = 7 * 86_400;

/// Records of one log that lie close together. Times are seconds since 1970.
#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct Bin {
    /// The event log, or else the artifact.
    pub log: String,
    /// The time of its first record.
    pub first: i64,
    /// The time of its last record.
    pub last: i64,
    /// How many records it has.
    pub count: i64,
    /// Whether a placeholder stands in for the year of any of them.
    pub lacks_year: bool,
}

impl Timeline {
    /// The first and last second of the records of these logs, without the few that lie far from the rest.
    pub fn main_span(&self, logs: &[String]) -> Result<Option<[i64; 2]>> {
        let placeholders = ", ?".repeat(logs.len());
        let of_logs = format!("(FROM timeline WHERE coalesce(channel, artifact) IN (NULL{placeholders}))");
        self.span_without_strays(&of_logs, logs)
    }

    /// A stray lies further from the middle four fifths of the times than three times their span, and than a week.
    pub(crate) fn span_without_strays(&self, table: &str, values: &[String]) -> Result<Option<[i64; 2]>> {
        #[derive(Deserialize)]
        struct Span {
            first: Option<i64>,
            last: Option<i64>,
        }
        // Counting by the minute keeps the memory small, however many records there are.
        let query = format!(
            "WITH minutes AS (
                      SELECT min(moment) AS first, max(moment) AS last, count(*) AS count
                      FROM (SELECT floor(epoch(time))::BIGINT AS moment FROM {table} WHERE time IS NOT NULL)
                      GROUP BY moment // 60),
                  ranked AS MATERIALIZED (SELECT *, sum(count) OVER (ORDER BY first) / sum(count) OVER () AS share FROM minutes),
                  middle AS (SELECT min(first) FILTER (share >= 0.1) AS low, min(last) FILTER (share >= 0.9) AS high FROM ranked),
                  fence AS (SELECT *, greatest(3 * (high - low), {WEEK}) AS reach FROM middle)
             SELECT min(first) AS first, max(last) AS last FROM ranked, fence
             WHERE last >= low - reach AND first <= high + reach"
        );
        let span = self.rows::<Span>(&query, values)?.pop();
        Ok(span.and_then(|span| Some([span.first?, span.last?])))
    }

    /// A bounded number of bins over the `whole` span, finer within `focus`, in order of log and time.
    pub fn density(&self, logs: &[String], whole: [i64; 2], focus: [i64; 2]) -> Result<Vec<Bin>> {
        let [start, end] = whole;
        let [from, to] = focus;
        let wide = (end - start) / BINS_IN_ALL + 1;
        let fine = (to - from) / BINS_IN_FOCUS + 1;
        self.rows(
            &format!(
                "SELECT log, min(moment) AS first, max(moment) AS last, count(*) AS count,
                        bool_or(list_contains(assumed, 'unknown_year') IS TRUE) AS lacks_year
                 FROM (SELECT coalesce(channel, artifact) AS log, epoch_us(time) // 1000000 AS moment, assumed
                       FROM timeline)
                 WHERE moment BETWEEN {start} AND {end} AND log IN (NULL{placeholders})
                 GROUP BY log, moment < {from}, moment > {to},
                          moment // CASE WHEN moment BETWEEN {from} AND {to} THEN {fine} ELSE {wide} END
                 ORDER BY 1, 2",
                placeholders = ", ?".repeat(logs.len())
            ),
            logs,
        )
    }
}

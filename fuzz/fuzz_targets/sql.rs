//! The SQL gate, and the locked database behind it.
#![no_main]

use std::sync::LazyLock;

use dart_store::{Page, PartWriter, Timeline};
use tempfile::TempDir;

static TIMELINE: LazyLock<(Timeline, TempDir)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let part = folder.path().join("part.parquet");
    PartWriter::create(&part).unwrap().finish().unwrap();
    std::env::set_current_dir(folder.path()).unwrap();
    (Timeline::open(&[part], folder.path()).unwrap(), folder)
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ((timeline, folder), Ok(statement)) = (&*TIMELINE, str::from_utf8(input)) else { return };
    drop(timeline.query(statement, Page { offset: 0, limit: 10 }));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "a query wrote a file");
});

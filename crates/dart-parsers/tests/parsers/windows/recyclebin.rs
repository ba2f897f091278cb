use serde_json::json;

use crate::harness::{Sample, Shape};
use crate::layout::{Layout, column, filetime, minute, wide};

const PATH: &str = r"D:\Pläne\q3.xlsx";

fn note(version: u64) -> Sample {
    let header = Layout::default().u64(0, version).u64(8, 5_000_000_000).u64(16, filetime(3));
    let bytes = match version {
        1 => header.put(24, wide(PATH)).aligned(544),
        _ => header.u32(24, PATH.chars().count() + 1).put(28, wide(&format!("{PATH}\0"))),
    };
    Sample::new("recyclebin", Shape::Sized, "D/$Recycle.Bin/S-1-5-21-1-2-3-1001/$IAB12CD.xlsx", bytes.0)
}

fn info2(record_size: usize) -> Sample {
    let record = |index, narrow: &[u8]| {
        let record = Layout::zeros(280).put(0, narrow).u32(260, index).u32(264, 3).u64(268, filetime(3));
        record.u32(276, 4096).put(280, wide(PATH)).aligned(800).0[..record_size].to_vec()
    };
    let header = Layout::zeros(20).u32(0, 5).u32(12, record_size).0;
    let bytes = [header, record(1, b"D:\\Pl\xe4ne\\q3.xlsx"), record(2, b"\0:\\Pl\xe4ne\\q3.xlsx")].concat();
    Sample::new("recyclebin_info2", Shape::Appended, "D/RECYCLER/S-1-5-21-1-2-3-1001/INFO2", bytes)
}

fn short_note() -> Sample {
    let whole = note(1);
    whole.holding([&whole.bytes()[..15], &whole.bytes()[16..]].concat())
}

#[test]
fn a_note_that_lacks_a_byte_of_its_size_gives_its_path_and_time() {
    let record = &short_note().parse().records[0];
    assert_eq!((record.time, &record.fields["path"]), (Some(minute(3)), &json!(PATH)));
    assert_eq!(record.fields.get("size"), None);
}

pub fn samples() -> Vec<Sample> {
    vec![short_note(), note(1), note(2), info2(280), info2(800)]
}

#[test]
fn both_versions_of_a_note_say_what_was_deleted_and_by_whom() {
    let expected = json!({"path": PATH, "size": 5_000_000_000u64, "user": "S-1-5-21-1-2-3-1001", "stored_as": "$RAB12CD.xlsx"});
    for version in [1, 2] {
        let record = &note(version).parse().records[0];
        assert_eq!((record.time, &*record.fields), (Some(minute(3)), &expected));
    }
}

#[test]
fn an_item_that_left_the_bin_keeps_its_whole_path() {
    for record_size in [280, 800] {
        let records = info2(record_size).parse().records;
        assert_eq!(column(&records, "path"), [PATH, PATH]);
        assert_eq!(column(&records, "left_bin"), ["false", "true"]);
        assert_eq!(records[1].time, Some(minute(3)));
    }
}

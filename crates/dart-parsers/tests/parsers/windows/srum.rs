use serde_json::json;

use crate::ese::{Cell, Table, database, number, text};
use crate::harness::{Sample, Shape};
use crate::layout::{column, minute};

pub fn samples() -> Vec<Sample> {
    let ids = Table {
        name: "SruDbIdMapTable",
        fixed: &[("IdType", 1), ("IdIndex", 4)],
        tagged: &["IdBlob"],
        rows: vec![
            vec![number(0), number(1), text("\\Device\\V\\svchost.exe [netsvcs] [BITS]\0")],
            vec![number(0), number(2), text("!!sync.exe!2020/01/01:00:00:00!1a2b!")],
            vec![number(3), number(3), Cell::Plain(vec![1, 1, 0, 0, 0, 0, 0, 5, 18, 0, 0, 0])],
        ],
        ..Table::default()
    };
    let recorded = || number((45_352.0_f64 + 541.0 / 1440.0).to_bits());
    let usage =
        |app, received| vec![recorded(), number(app), number(3), number(71 << 48), number(1 << 33), received];
    let network = Table {
        name: "{973F5D5C-1D90-4944-BE8E-24B94231A174}",
        fixed: &[
            ("TimeStamp", 8),
            ("AppId", 4),
            ("UserId", 4),
            ("InterfaceLuid", 8),
            ("BytesSent", 8),
            ("BytesRecvd", 8),
        ],
        rows: vec![usage(1, number(7)), usage(2, Cell::Null), usage(9, number(0))],
        ..Table::default()
    };
    vec![Sample::new("srum", Shape::Sized, "renamed.bin", database(4096, &[ids, network]))]
}

#[test]
fn ids_become_programs_and_accounts() {
    let records = samples()[0].parse().records;
    let expected = json!({
        "kind": "network_usage",
        "application": r"\Device\V\svchost.exe [netsvcs] [BITS]",
        "process": r"\Device\V\svchost.exe",
        "user": "S-1-5-18",
        "interface": "wireless",
        "bytes_sent": 1u64 << 33,
        "bytes_received": 7,
    });
    assert_eq!((records[0].time, &*records[0].fields), (Some(minute(1)), &expected));
    assert_eq!(column(&records[1..], "process"), ["sync.exe", "-"]);
    assert_eq!(column(&records[1..], "bytes_received"), ["-", "0"]);
}

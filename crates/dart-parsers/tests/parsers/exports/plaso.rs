use serde_json::{Value, json};

use crate::harness::{Sample, Shape};

fn line(data_type: &str, meaning: &str, mut own: Value) -> String {
    let common = json!({
        "__container_type__": "event", "__type__": "AttributeContainer", "data_type": data_type,
        "date_time": {"__class_name__": "Filetime", "timestamp": 1}, "filename": "/Users/kim/a.txt",
        "timestamp": 1_709_284_502_500_000u64, "timestamp_desc": meaning,
    });
    own.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
    format!("{own}\n")
}

fn timeline() -> Sample {
    let xml = "<Event><System><EventID>4688</EventID><Channel>Security</Channel></System><EventData>\
               <Data Name=\"CommandLine\">powershell -e ZABpAHIAIABDADoA</Data></EventData></Event>";
    let lines = [
        line("fs:stat", "Last Access Time", json!({"user": 501, "username": "-"})),
        line("windows:prefetch:execution", "Odd Time", json!({"executable": "A.EXE", "run_count": 2})),
        line("windows:evtx:record", "Creation Time", json!({"xml_string": xml})),
        line("windows:evtx:record", "Content Modification Time", json!({"xml_string": xml})),
    ];
    Sample::new("plaso_json", Shape::Text, "timeline.jsonl", lines.concat())
}

pub fn samples() -> Vec<Sample> {
    vec![timeline()]
}

#[test]
fn rows_keep_plasos_fields_and_gain_the_shared_ones() {
    let records = timeline().parse().records;
    let expected = json!({
        "plaso_user": 501, "username": "-", "data_type": "fs:stat", "filename": "/Users/kim/a.txt",
        "timestamp_desc": "Last Access Time", "path": "/Users/kim/a.txt",
    });
    assert_eq!((&*records[0].fields, records[0].time_kind.as_str()), (&expected, "accessed"));
    assert_eq!(records[0].time.unwrap().to_string(), "2024-03-01T09:15:02.5000000Z");
    assert_eq!((&records[1].fields["process"], records[1].fields.get("path")), (&json!("A.EXE"), None));
}

#[test]
fn a_windows_event_is_flattened_once() {
    let parsed = timeline().parse();
    assert_eq!(
        parsed.of("event_export").iter().map(|event| &event.fields["EventID"]).collect::<Vec<_>>(),
        [4688]
    );
    assert_eq!(parsed.of("powershell_script")[0].fields["decoded"], "dir C:");
}

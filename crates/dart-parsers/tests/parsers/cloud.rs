//! Cloud and identity logs, in each layout that they are exported in.

use dart_core::FileStatus;
use serde_json::{Value, json};

use crate::harness::{Sample, Shape};

const TIME: &str = "2025-03-11T09:14:02Z";
const USER: &str = "kim@corp.example";
const ADDRESS: &str = "203.0.113.44";

fn sample(text: impl Into<Vec<u8>>) -> Sample {
    Sample::new("cloud_audit", Shape::Text, "export", text)
}

fn trail(action: &str, parameters: &Value) -> Value {
    json!({
        "eventTime": TIME, "eventSource": "iam.amazonaws.com", "eventName": action, "sourceIPAddress": ADDRESS,
        "userIdentity": {"type": "AssumedRole", "arn": format!("arn:aws:sts::111122223333:assumed-role/sso/{USER}")},
        "requestParameters": parameters, "recipientAccountId": "111122223333", "eventID": "e1",
    })
}

fn unified(parameters: &Value) -> Value {
    json!({
        "CreationTime": "2025-03-11T09:14:02", "Operation": "New-InboxRule", "Workload": "Exchange", "UserId": USER,
        "ClientIP": format!("{ADDRESS}:50123"), "Parameters": parameters,
    })
}

fn sign_in(code: u32) -> Value {
    json!({"createdDateTime": TIME, "userPrincipalName": USER, "ipAddress": ADDRESS, "status": {"errorCode": code}})
}

fn cell(json: &Value) -> String {
    format!("\"{}\"", json.to_string().replace('"', "\"\""))
}

/// Each with its artifact and action. All tell of one user, address and time.
fn exports() -> Vec<(&'static str, &'static str, String)> {
    let call = trail("CreateUser", &json!({"userName": "new"}));
    let rule = unified(&json!([{"Name": "Name", "Value": "."}]));
    let audit = json!({
        "activityDateTime": TIME, "activityDisplayName": "Add user", "result": "success",
        "initiatedBy": {"user": {"userPrincipalName": USER, "ipAddress": ADDRESS}},
    });
    let diagnostic = |event: &Value| json!({"records": [{"time": TIME, "resourceId": "/tenants/t", "operationName": "x", "correlationId": "c", "properties": event}]});
    let columns = ["TimeGenerated", "UserPrincipalName", "IPAddress", "ResultType"];
    let columns = columns.map(|name| json!({"name": name, "type": "string"}));
    let kubernetes = json!({
        "auditID": "a", "verb": "create", "user": {"username": USER}, "sourceIPs": ["10.0.0.1", ADDRESS],
        "objectRef": {"resource": "pods", "subresource": "exec"}, "requestReceivedTimestamp": TIME,
    });
    let documents = [
        ("cloudtrail", "CreateUser", json!({"Records": [call]})),
        (
            "cloudtrail",
            "CreateUser",
            json!({"Events": [{"EventName": "CreateUser", "EventSource": "iam", "CloudTrailEvent": call.to_string()}]}),
        ),
        ("cloudtrail", "CreateUser", json!({"detail-type": "AWS API Call via CloudTrail", "detail": call})),
        (
            "cloudtrail",
            "CreateUser",
            json!({
                "TimeGenerated": TIME, "EventName": "CreateUser", "EventSource": "iam.amazonaws.com", "SourceIpAddress": ADDRESS,
                "UserIdentityUserName": USER,
            }),
        ),
        ("m365_audit", "New-InboxRule", json!([rule])),
        (
            "m365_audit",
            "New-InboxRule",
            json!({"Schema": [{"Name": "Timestamp"}], "Results": [{"Timestamp": TIME, "RawEventData": rule}]}),
        ),
        ("entra_signin", "Sign-in", json!({"@odata.context": "c", "value": [sign_in(0)]})),
        ("entra_signin", "Sign-in", diagnostic(&sign_in(0))),
        (
            "entra_signin",
            "Sign-in",
            json!({"tables": [{"name": "PrimaryResult", "columns": columns, "rows": [[TIME, USER, ADDRESS, "0"]]}]}),
        ),
        (
            "entra_signin",
            "Sign-in",
            json!({"Timestamp": TIME, "AccountUpn": USER, "IPAddress": ADDRESS, "ErrorCode": 0}),
        ),
        ("entra_audit", "Add user", diagnostic(&audit)),
        ("entra_audit", "Add user", audit),
        (
            "azure_activity",
            "Microsoft.Compute/disks/delete",
            json!([{
                "eventTimestamp": TIME, "caller": USER, "resourceId": "/subscriptions/s", "httpRequest": {"clientIpAddress": ADDRESS},
                "operationName": {"value": "Microsoft.Compute/disks/delete"}, "status": {"value": "Succeeded"},
            }]),
        ),
        (
            "gcp_audit",
            "SetIamPolicy",
            json!({"timestamp": TIME, "protoPayload": {
                "methodName": "SetIamPolicy", "authenticationInfo": {"principalEmail": USER}, "requestMetadata": {"callerIp": ADDRESS},
            }}),
        ),
        (
            "google_workspace",
            "login_success",
            json!({"kind": "admin#reports#activities", "items": [{
                "id": {"time": TIME, "applicationName": "login"}, "actor": {"email": USER}, "ipAddress": ADDRESS,
                "events": [{"name": "login_success"}],
            }]}),
        ),
        (
            "okta",
            "user.session.start",
            json!([{
                "published": TIME, "eventType": "user.session.start", "actor": {"alternateId": USER}, "client": {"ipAddress": ADDRESS},
            }]),
        ),
        (
            "kubernetes_audit",
            "create pods/exec",
            json!({"time": TIME, "properties": {"log": kubernetes.to_string()}}),
        ),
        ("kubernetes_audit", "create pods/exec", kubernetes),
    ];
    let tables = [
        (
            "cloudtrail",
            "CreateUser",
            format!(
                "User name,Event time,Event source,Event name,Source IP address\n{USER},{TIME},iam.amazonaws.com,CreateUser,{ADDRESS}\n"
            ),
        ),
        (
            "cloudtrail",
            "CreateUser",
            format!(
                "useridentity,eventtime,eventsource,eventname,sourceipaddress\n\
             \"{{type=IAMUser, invokedby=null, username={USER}, sessioncontext={{mfa=null}}}}\",\
             2025-03-11 09:14:02.000,iam.amazonaws.com,CreateUser,{ADDRESS}\n"
            ),
        ),
        (
            "m365_audit",
            "New-InboxRule",
            format!("Audit search\nCreationDate;AuditData\n\n11/3/2025 10:14;{}\n", cell(&rule)),
        ),
        (
            "entra_signin",
            "Sign-in",
            format!(
                "Date (UTC),Request ID,Username,IP address,Status,Sign-in error code\n{TIME},r,{USER},{ADDRESS},Success,\n"
            ),
        ),
        (
            "entra_signin",
            "Sign-in",
            format!(
                "TimeGenerated [UTC],UserPrincipalName,IPAddress,ResultType\n\"Mar 11, 2025 9:14:02.000 AM\",{USER},{ADDRESS},0\n"
            ),
        ),
        (
            "okta",
            "user.session.start",
            format!(
                "event_type,timestamp,actor.alternate_id,client.ip_address\nuser.session.start,{TIME},{USER},{ADDRESS}\n"
            ),
        ),
    ];
    documents
        .into_iter()
        .map(|(artifact, action, json)| (artifact, action, format!("{json}\n")))
        .chain(tables)
        .collect()
}

pub fn samples() -> Vec<Sample> {
    let mut exports = exports();
    let mut seen = std::collections::BTreeSet::new();
    exports.retain(|(artifact, _, text)| seen.insert((*artifact, text.starts_with(['{', '[']))));
    exports.into_iter().map(|(.., text)| sample(text)).collect()
}

fn fields(event: &Value) -> Value {
    sample(event.to_string()).parse().records.remove(0).fields.read().into_owned()
}

#[test]
fn every_layout_gives_the_same_user_address_and_time() {
    for (artifact, action, text) in exports() {
        let export = sample(text.clone());
        assert_eq!(export.recognised_as(), Some("cloud_audit"), "{text}");
        let parsed = export.parse();
        assert_eq!(parsed.outcome.status, FileStatus::Complete, "{text} {:?}", parsed.outcome);
        let [record] = &parsed.records[..] else { panic!("{text}") };
        assert_eq!((record.artifact.as_str(), record.time), (artifact, TIME.parse().ok()), "{text}");
        assert!(record.assumed.is_empty(), "{text}");
        let found = ["user", "address", "action", "outcome"].map(|name| record.fields[name].as_str());
        assert_eq!(found, [USER, ADDRESS, action, "succeeded"].map(Some), "{text}");
    }
}

#[test]
fn a_cut_export_keeps_its_whole_events_and_counts_the_rest() {
    let call = trail("GetUser", &Value::Null);
    let whole = json!({"Records": [call, call, call]}).to_string();
    let outcome = sample(&whole[..whole.len() - 30]).parse().outcome;
    assert_eq!((outcome.status, outcome.records_read, outcome.records_lost), (FileStatus::Partial, 2, 1));

    let rule = cell(&unified(&json!([])));
    let outcome = sample(format!("Id,AuditData\n1,{}x\"\n2,{rule}\n", &rule[..12])).parse().outcome;
    assert_eq!((outcome.status, outcome.records_read, outcome.records_lost), (FileStatus::Partial, 1, 1));
}

#[test]
fn a_date_that_reads_two_ways_is_not_guessed() {
    let parsed = sample(format!(
        "TimeGenerated,UserPrincipalName,IPAddress,ResultType\n03/11/2025 09:14,{USER},{ADDRESS},0\n"
    ))
    .parse();
    assert_eq!((parsed.outcome.status, parsed.records[0].time), (FileStatus::Partial, None));
}

#[test]
fn only_a_wrong_credential_is_a_failed_sign_in() {
    let result = |code| {
        ["kind", "outcome"].map(|name| fields(&sign_in(code))[name].as_str().unwrap().to_owned()).join(" ")
    };
    assert_eq!([50126, 50074, 500_121].map(result), ["sign_in failed", "sign_in denied", "mfa failed"]);
}

#[test]
fn a_table_may_have_spaces_after_its_commas_and_points_in_its_codes() {
    let table = format!(
        "Date (UTC), Request ID, Username, IP address, Status, Sign-in error code\n{TIME}, a1, {USER}, {ADDRESS}, Failure, 50126.0\n"
    );
    let fields = &sample(table).parse().records[0].fields;
    assert_eq!([&fields["user"], &fields["outcome"]], [USER, "failed"]);
}

#[test]
fn an_outsider_is_one_who_is_allowed_and_is_not_of_the_account() {
    let outsider = |statement: Value| {
        let policy = json!({"Statement": [statement]}).to_string();
        fields(&trail("PutBucketPolicy", &json!({"bucketPolicy": policy})))["outsider"].clone()
    };
    assert_eq!(
        outsider(json!({"Effect": "Allow", "Principal": {"AWS": ["111122223333", "444455556666"]}})),
        "444455556666"
    );
    assert_eq!(outsider(json!({"Effect": "Allow", "Principal": "*"})), "*");
    assert_eq!(outsider(json!({"Effect": "Deny", "Principal": "*"})), Value::Null);
    assert_eq!(
        outsider(json!({"Effect": "Allow", "Principal": "*", "Condition": {"StringEquals": {}}})),
        Value::Null
    );

    let recipient =
        |to: &str| fields(&unified(&json!([{"Name": "ForwardTo", "Value": to}])))["outsider"].clone();
    assert_eq!(recipient("lee@corp.example;x@mail.example"), "x@mail.example");
    assert_eq!(recipient("lee@CORP.example"), Value::Null);
}

#[test]
fn a_server_of_microsofts_is_not_taken_for_the_caller() {
    for server in ["52.97.1.5:443", "[2603:10a6:20b:1f::12]:50123"] {
        let mut event = unified(&json!([]));
        event["ClientIP"] = server.into();
        assert_eq!([&fields(&event)["address"], &fields(&event)["ClientIP"]], [&Value::Null, &json!(server)]);
        event["ActorIpAddress"] = ADDRESS.into();
        assert_eq!(fields(&event)["address"], ADDRESS);
    }
}

#[test]
fn an_events_own_field_cannot_stand_in_for_ours() {
    let mut call = trail("GetUser", &Value::Null);
    call["by_provider"] = true.into();
    call["user"] = "someone else".into();
    let fields = fields(&call);
    assert_eq!(
        [&fields["user"], &fields["user_as_logged"], &fields["by_provider"]],
        [&json!(USER), &json!("someone else"), &Value::Null]
    );
}

#[test]
fn events_are_read_inside_a_shippers_lines() {
    let line = json!({"@timestamp": TIME, "host": "collector", "message": trail("GetUser", &Value::Null).to_string()});
    let shipped = Sample::new("shipped_log", Shape::Text, "export.json", format!("{line}\n"));
    assert_eq!(shipped.recognised_as(), Some("shipped_log"));
    assert_eq!(shipped.parse().of("cloudtrail")[0].fields["action"], "GetUser");
}

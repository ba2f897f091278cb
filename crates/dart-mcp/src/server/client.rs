//! An MCP client for the model loop, joined to its server by a pipe in memory.

use std::io;
use std::sync::Arc;

use dart_audit::{Entry, Outcome};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult, MetaObject,
    PaginatedRequestParams, RequestMetaObject, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, RunningService};
use rmcp::{ErrorData, RoleClient, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value};
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio::task::spawn_blocking;

use super::Profile;
use crate::{Access, Call, Dispatcher};

/// A tool's name, description and input schema.
type Offered = (String, String, Map<String, Value>);

/// The `_meta` key that numbers the calls, since requests overtake one another.
const PLACE: &str = "dart/place";
const PIPE_BYTES: usize = 1 << 16;

pub struct Client {
    service: RunningService<RoleClient, ()>,
    runtime: Runtime,
    sent: u64,
}

impl Client {
    pub fn connect(dispatcher: Arc<Dispatcher>, profile: Profile, access: Access) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (near, far) = tokio::io::duplex(PIPE_BYTES);
        let server = InOrder { dispatcher, profile, access, logged: watch::Sender::new(0) };
        runtime.spawn(async { server.serve(far).await.ok()?.waiting().await.ok() });
        let service = runtime.block_on(().serve(near)).map_err(io::Error::other)?;
        Ok(Self { service, runtime, sent: 0 })
    }

    pub fn tools(&self) -> io::Result<Vec<Offered>> {
        let tools = self.runtime.block_on(self.service.list_all_tools()).map_err(io::Error::other)?;
        let parts = |Tool { name, description, input_schema, .. }: Tool| {
            (name.into(), description.unwrap_or_default().into(), Arc::unwrap_or_clone(input_schema))
        };
        Ok(tools.into_iter().map(parts).collect())
    }

    /// The calls read the evidence at once, and reach the chain and the ledger in the order given.
    pub fn call(&mut self, calls: Vec<(String, Map<String, Value>)>) -> Vec<Result<Call, String>> {
        let mut running = Vec::new();
        for (name, args) in calls {
            // This bounds their depth: a request too deep to parse would never be answered.
            let mut request = CallToolRequestParams::new(name).with_arguments(Entry::as_logged(args));
            request.meta =
                Some(RequestMetaObject(MetaObject(Map::from_iter([(PLACE.into(), self.sent.into())]))));
            self.sent += 1;
            let peer = self.service.peer().clone();
            running.push(self.runtime.spawn(async move { peer.call_tool(request).await }));
        }
        let answered = running.into_iter().map(|call| Ok(read(self.runtime.block_on(call)??)?));
        answered
            .map(|call: Result<_, Box<dyn std::error::Error>>| call.map_err(|it| it.to_string()))
            .collect()
    }
}

/// MCP does not tell a refusal from a failure; the chain does.
fn read(answer: CallToolResult) -> serde_json::Result<Call> {
    let text = answer.content.first().and_then(ContentBlock::as_text).map_or("", |block| &block.text);
    let mut result: Map<String, Value> = serde_json::from_str(text)?;
    let audit_id = serde_json::from_value(result.shift_remove("audit_id").unwrap_or_default())?;
    let outcome = if answer.is_error == Some(true) { Outcome::Refused } else { Outcome::Ok };
    Ok(Call { audit_id, outcome, result: result.into() })
}

/// Serves a run that its owner will seal.
struct InOrder {
    dispatcher: Arc<Dispatcher>,
    profile: Profile,
    access: Access,
    /// How many calls are done with.
    logged: watch::Sender<u64>,
}

impl ServerHandler for InOrder {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listed =
            |tool: &crate::Tool| Tool::new(tool.name, tool.description.clone(), tool.input_schema.clone());
        Ok(ListToolsResult::with_all_items(self.profile.tools().map(listed).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (place, profile) = (context.meta.get(PLACE).and_then(Value::as_u64), self.profile);
        let (reader, writer) = (Arc::clone(&self.dispatcher), Arc::clone(&self.dispatcher));
        let args = request.arguments.unwrap_or_default();
        let prepared = spawn_blocking(move || profile.prepare(&reader, &request.name, args, &|| false)).await;
        // It fails only without a sender, and that is `self`.
        let _ = self.logged.subscribe().wait_for(|logged| Some(*logged) >= place).await;
        let access = self.access.clone();
        let call =
            spawn_blocking(move || prepared.map(|prepared| profile.log(prepared, &writer, &access))).await;
        self.logged.send_modify(|logged| *logged += 1);
        let call = call.flatten().map_err(internal)?.map_err(internal)?;
        let answer =
            if call.outcome == Outcome::Ok { CallToolResult::success } else { CallToolResult::error };
        Ok(answer(vec![ContentBlock::text(call.reply().to_string())]).into())
    }
}

fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

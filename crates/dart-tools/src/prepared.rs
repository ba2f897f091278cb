//! A call in two halves: the slow part, which calls can do at once, and the logging, which they do in turn.

use std::sync::Arc;

use dart_audit::{AuditError, Caller, Chain, Entry, Outcome};
use dart_case::Case;
use dart_core::did_you_mean;
use dart_external::{CallContext, ExternalTool, PendingRun, arguments};
use dart_store::Page;
use serde_json::{Map, Value, json};

use crate::access::{Access, Secrets};
use crate::call::Call;
use crate::catalog::{InnerCall, find_tools};
use crate::error::{Result, ToolError};
use crate::name_check::check_names;
use crate::paging::{Fitted, page_that_fits};
use crate::profile::Profile;
use crate::script::Script;
use crate::selection::select_fields;
use crate::state::{AuditTrail, State};
use crate::tool::{Found, Handler, Request, Tool};
use crate::truncate::drop_hopeless_items;

/// What the chain calls a request that names a tool, a field or a host that does not exist. Whether that is refused
/// depends on the caller, so a replay copies the entry and does not make the call again.
const UNKNOWN_NAME: &str = "call.unknown";

/// A call whose slow part is done, and that is not yet in the audit chain.
#[must_use = "it is logged and answered only by `Dispatcher::complete`"]
pub struct PreparedCall {
    invocation: Invocation,
    stage: Stage,
}

struct Invocation {
    args: Map<String, Value>,
    /// Without one, every tool is offered and a reply may have any size.
    profile: Option<Profile>,
    /// The `limit` that was chosen to fit the profile's reply size.
    lowered_limit: Option<usize>,
    /// False in a replay, where the call has already passed or was a playbook's.
    checks_names: bool,
}

enum Stage {
    UnknownTool { name: String, suggestion: String },
    Ready(Arc<Tool>, Prefetched),
}

/// What was worked out ahead of the logging.
enum Prefetched {
    /// All the work happens as the call is logged.
    Nothing,
    /// A query's result, which holds only for this state of the case.
    Query(Arc<Case>, Result<Value>),
    /// What a program or service gave, or `None` if the journal has it already.
    External(Result<Option<Box<PendingRun>>>),
}

impl PreparedCall {
    pub(crate) fn new(
        state: &State,
        profile: Option<Profile>,
        name: &str,
        args: Map<String, Value>,
        cancelled: &dyn Fn() -> bool,
    ) -> Self {
        let mut invocation = Invocation::new(Entry::as_logged(args), profile);
        let is_allowed = |tool: &Tool| profile.is_none_or(|profile| profile.allows(tool));
        let Some(tool) = state.registry.get_shared(name).filter(|tool| is_allowed(tool)) else {
            let allowed = state.registry.iter().filter(|tool| is_allowed(tool));
            let mut suggestion = did_you_mean(name, allowed.map(|tool| tool.name));
            if profile == Some(Profile::Standard) {
                suggestion.push_str(" (find_tools searches them all)");
            }
            return Self { invocation, stage: Stage::UnknownTool { name: name.to_owned(), suggestion } };
        };
        let case = state.case();
        let prefetched = match &tool.handler {
            Handler::Query(run) => {
                let result = invocation.page_that_fits(&tool, &case, |args, page| run(&case, args, page));
                Prefetched::Query(case, result)
            }
            Handler::External(external) => {
                let context = CallContext { case: &case, workstation: &state.workstation, cancelled };
                let request = tool.request(&invocation.args);
                Prefetched::External(
                    request
                        .and_then(|Request { args, page, .. }| fetch(state, external, args, page, context)),
                )
            }
            Handler::CallTool => match inner_call(state, &tool, &invocation.args) {
                // From here on it is that call, in the chain too.
                Ok(inner) => return Self::new(state, profile, &inner.name, inner.arguments, cancelled),
                Err(_) => Prefetched::Nothing,
            },
            Handler::Ledger(_) | Handler::LedgerQuery(_) | Handler::Script | Handler::FindTools => {
                Prefetched::Nothing
            }
        };
        Self { invocation, stage: Stage::Ready(tool, prefetched) }
    }

    /// A call of an external tool that is answered from what the journal holds.
    pub(crate) fn from_journal(tool: Arc<Tool>, args: Map<String, Value>) -> Self {
        Self {
            invocation: Invocation::new(args, None),
            stage: Stage::Ready(tool, Prefetched::External(Ok(None))),
        }
    }

    pub(crate) fn without_name_check(mut self) -> Self {
        self.invocation.checks_names = false;
        self
    }

    /// Logs the call, and gives it as its caller may see it. `script` is the audit id of the script that makes it.
    pub(crate) fn complete(
        self,
        state: &State,
        access: &Access,
        script: Option<&str>,
    ) -> Result<Call, AuditError> {
        let Self { mut invocation, stage } = self;
        let mut fields = Vec::new();
        let mut call = match stage {
            Stage::UnknownTool { name, suggestion } => {
                let refusal = ToolError::Refused(format!("there is no tool `{name}`{suggestion}"));
                invocation.log_unknown_name(&mut state.audit().chain, &name, refusal)?
            }
            Stage::Ready(tool, prefetched) => {
                fields.extend(tool.request(&invocation.args).into_iter().flat_map(|request| request.fields));
                invocation.log(state, &tool, prefetched, access, script)?
            }
        };
        // Masking comes first, since one field can show that another holds a secret.
        if access.secrets == Secrets::Masked {
            let max_size = invocation.profile.filter(|_| fields.is_empty()).map(Profile::max_result_size);
            state.mask(&mut call.result, |result| {
                max_size.into_iter().for_each(|it| drop_hopeless_items(result, it))
            });
        }
        select_fields(&mut call.result, &fields);
        if let Some(profile) = invocation.profile {
            profile.fit_reply(&mut call, invocation.lowered_limit);
        }
        Ok(call)
    }
}

/// The call that `call_tool` stands for. A tool that writes is refused: clients ask their user, and servers seal the
/// run, by the name that is called.
fn inner_call(state: &State, tool: &Tool, args: &Map<String, Value>) -> Result<InnerCall> {
    let inner: InnerCall = arguments::parse(tool.request(args)?.args)?;
    match state.registry.get(&inner.name) {
        Some(named) if !named.read_only || named.name == tool.name => {
            Err(ToolError::Refused(format!("{} cannot run {}; call that directly", tool.name, named.name)))
        }
        _ => Ok(inner),
    }
}

impl Invocation {
    fn new(args: Map<String, Value>, profile: Option<Profile>) -> Self {
        Self { args, profile, lowered_limit: None, checks_names: true }
    }

    fn log_unknown_name(
        &self,
        chain: &mut Chain,
        tool: &str,
        refusal: ToolError,
    ) -> Result<Call, AuditError> {
        Call::log(chain, UNKNOWN_NAME, json!({ "name": tool, "args": self.args }), Err(refusal))
    }

    /// Does the rest of the work, and appends the whole result to the chain.
    fn log(
        &mut self,
        state: &State,
        tool: &Tool,
        prefetched: Prefetched,
        access: &Access,
        script: Option<&str>,
    ) -> Result<Call, AuditError> {
        let mut audit = state.audit();
        let AuditTrail { chain, ledger } = &mut *audit;
        let mut result = match (&tool.handler, prefetched) {
            // Otherwise a program's rows have joined the timeline meanwhile.
            (_, Prefetched::Query(case, result)) if Arc::ptr_eq(&case, &state.case()) => result,
            (Handler::Query(run), _) => {
                let case = state.case();
                self.page_that_fits(tool, &case, |args, page| run(&case, args, page))
            }
            (Handler::External(_), prefetched) => {
                let recorded = match prefetched {
                    Prefetched::External(Ok(Some(pending))) => state.record(*pending, chain),
                    Prefetched::External(Err(error)) => Err(error),
                    _ => Ok(()),
                };
                recorded.and_then(|()| self.answer_from_journal(state, tool))
            }
            (Handler::Ledger(run), _) => {
                if !tool.read_only && *ledger.caller() != access.caller {
                    chain.append(Caller::ENTRY, json!(access.caller), Outcome::Ok, &json!({}))?;
                    ledger.set_caller(access.caller.clone());
                }
                tool.request(&self.args).and_then(|request| run(ledger, chain, request.args))
            }
            (Handler::LedgerQuery(run), _) => {
                self.page_that_fits(tool, &state.case(), |args, page| run(ledger, args, page))
            }
            (Handler::FindTools, _) => {
                let tools: Vec<_> = state.registry.iter().collect();
                tool.request(&self.args).and_then(|request| find_tools(&tools, &state.case(), request.args))
            }
            // Only a call that is refused comes this far under that name.
            (Handler::CallTool, _) => inner_call(state, tool, &self.args).map(|_| Value::Null),
            (Handler::Script, _) => {
                match tool.request(&self.args).and_then(|request| Script::parse(request.args)) {
                    Ok(script) => {
                        // A script logs its own entries, and its calls need the lock.
                        drop(audit);
                        return script.run(state, &|script, name, args| {
                            PreparedCall::new(state, None, name, args, &|| false).complete(
                                state,
                                access,
                                Some(script),
                            )
                        });
                    }
                    Err(refusal) => Err(refusal),
                }
            }
        };
        // A resumed run repeats the log, so what failed before the interruption fails again.
        if let Some(earlier) = chain.earlier_failure(tool.name)?.filter(|_| tool.read_only) {
            result = Err(ToolError::Failed(earlier["error"].as_str().unwrap_or_default().into()));
        }
        if self.checks_names
            && access.caller != Caller::Playbook
            && let (Ok(answered), Ok(request)) = (&result, tool.request(&self.args))
            && let Err(refusal) = check_names(&state.case(), tool, &request, answered)
        {
            return self.log_unknown_name(chain.for_script(script), tool.name, refusal);
        }
        let call = Call::log(chain.for_script(script), tool.name, self.args.clone().into(), result)?;
        if tool.is_external()
            && call.outcome != Outcome::Refused
            && let Ok(Request { args, .. }) = tool.request(&self.args)
        {
            state.journal().link_call(&call.audit_id, tool.name, &args);
        }
        Ok(call)
    }

    fn answer_from_journal(&mut self, state: &State, tool: &Tool) -> Result<Value> {
        let case = state.case();
        let journal = state.journal();
        self.page_that_fits(tool, &case, |args, page| {
            let (answer, refs) = journal.answer(tool.name, &args, &case, page)?;
            Ok(Found { answer, refs })
        })
    }

    /// Lowers `limit` until the page fits. So the cursor stays true, and the logged arguments give the stored result.
    fn page_that_fits(
        &mut self,
        tool: &Tool,
        case: &Case,
        find: impl Fn(Value, Page) -> Result<Found>,
    ) -> Result<Value> {
        let max_size = self.profile.map(Profile::max_result_size).filter(|_| tool.is_paged);
        let Fitted { result, lowered_limit } =
            page_that_fits(case, tool.request(&self.args)?, max_size, &find)?;
        if let Some(limit) = lowered_limit {
            self.args.insert("limit".to_owned(), limit.into());
            self.lowered_limit = Some(limit);
        }
        Ok(result)
    }
}

/// Runs a program or asks a service, unless the journal can answer.
fn fetch(
    state: &State,
    tool: &ExternalTool,
    args: Value,
    page: Page,
    context: CallContext<'_>,
) -> Result<Option<Box<PendingRun>>> {
    let is_later_page = page.offset > 0 && state.journal().contains(tool.name, &args);
    if is_later_page || state.recall(tool.name, &args)? {
        return Ok(None);
    }
    Ok(Some(Box::new(tool.fetch(args, context)?)))
}

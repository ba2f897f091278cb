//! Serves the tools over MCP. Nothing outside this module names rmcp.

mod client;
mod fit;
mod handler;
mod http;
mod profile;
mod session;

use std::io;
use std::sync::Arc;

pub use client::Client;
pub(crate) use fit::size_of;
use handler::Server;
pub use http::HttpEndpoint;
pub use profile::Profile;
use rmcp::ServiceExt;
pub use session::Casework;
use session::Session;

use crate::Secrets;

/// How to investigate with the tools, written for a model.
pub const METHOD: &str = include_str!("server/method.md");

/// Serves until the program is told to end. Without an endpoint it uses standard input and output, and also ends when
/// the client leaves.
pub fn serve(
    case: Arc<dyn Casework>,
    profile: Profile,
    secrets: Secrets,
    endpoint: Option<HttpEndpoint>,
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let session = Arc::new(Session::new(case, profile, secrets));
    let serve = async {
        match endpoint {
            Some(endpoint) => endpoint.serve(session).await,
            None => serve_stdio(session).await,
        }
    };
    let ended = runtime.block_on(async {
        tokio::select! {
            ended = serve => ended,
            interrupted = tokio::signal::ctrl_c() => interrupted,
            terminated = terminated() => terminated,
        }
    });
    // A read of standard input cannot be cancelled.
    runtime.shutdown_background();
    ended
}

async fn serve_stdio(session: Arc<Session>) -> io::Result<()> {
    // A client that leaves before the handshake has still left.
    if let Ok(service) = Server(session).serve(rmcp::transport::stdio()).await {
        service.waiting().await?;
    }
    Ok(())
}

/// Many clients end their servers this way, and the run must still be sealed.
#[cfg(unix)]
async fn terminated() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    signal(SignalKind::terminate())?.recv().await;
    Ok(())
}

#[cfg(not(unix))]
async fn terminated() -> io::Result<()> {
    std::future::pending().await
}

//! The built-in rules for web servers, traffic and files, run on what the parsers really give.
#![allow(clippy::unwrap_used)]

mod busy_sites;
mod cancellation;
mod files;
mod harness;
mod large_files;
mod network;
mod sparse_files;
mod unread_logs;
mod web;

//! Capturing, proving and loading sessions.
#![cfg(test)]

mod capture;
mod export;
mod files;
mod old_files;
mod peers;
mod proof;
mod rotation;
mod token_app;

//! Capturing, proving and loading sessions.
#![cfg(test)]

mod capture;
mod files;
mod peers;
mod proof;
mod token_app;

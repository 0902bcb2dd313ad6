//! `navigate`: its verdicts, its sign-ins, and the guards around them.
#![cfg(test)]

mod batches;
mod covers;
mod crawl;
mod django;
mod forms;
mod gate;
mod guard;
mod health;
mod knowledge;
mod library;
mod login_pages;
mod mail;
mod passkeys;
mod providers;
mod recovery;
mod secret_commands;
mod steps;
mod verdicts;
mod window;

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
mod recovery;
mod steps;
mod verdicts;
mod walls;
mod window;

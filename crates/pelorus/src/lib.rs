//! A browser-driving agent runtime: probes, tasks and signed-in sessions.

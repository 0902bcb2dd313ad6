//! Local sites, a scripted model and a runner for testing the pelorus binary.

//! The eval runner and benchmarks of pelorus.

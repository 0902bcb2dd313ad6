//! The loop of pelorus: goals, verdicts, budgets and knowledge.

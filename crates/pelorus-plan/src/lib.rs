//! The planners of pelorus: recipes, sign-in, picker, Jev and language models.

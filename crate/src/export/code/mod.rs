//! Validator code, types and test files, generated from a schema.

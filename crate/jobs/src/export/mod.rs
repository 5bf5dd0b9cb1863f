//! A schema taken elsewhere: to a provider, or into code.

pub mod code;
pub mod provider;

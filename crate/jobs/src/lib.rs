//! The jobs that Ajar does with a schema. Each returns plain data, and none knows the session.

pub mod audit;
pub mod close;
pub mod column;
pub mod complete;
pub mod edit;
pub mod explain;
pub mod export;
pub mod handler;
mod leaks;
pub mod predict;
pub mod work_budget;

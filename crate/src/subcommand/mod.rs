//! One module per subcommand, or pair of them.

pub mod audit;
pub mod check;
pub mod export;

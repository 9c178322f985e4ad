//! Property tests, fuzz targets and the benchmark that needs no API server. None of it is in a normal build.

mod checks;
pub mod fuzz;
#[cfg(feature = "_workbench")]
pub mod scale;
#[cfg(test)]
pub mod tests;
#[cfg(feature = "_workbench")]
pub mod worst_day;
#[cfg(feature = "_workbench")]
pub mod year;

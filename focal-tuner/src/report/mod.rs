//! A search's results for people.

mod csv;
mod ranking;
mod rejections;
mod table;

pub(crate) use ranking::Report;
pub(crate) use rejections::no_right_candidate;

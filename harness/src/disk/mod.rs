//! Reading and writing the user's files.

pub mod json;
pub mod output_file;
mod output_folder;
pub mod text_file;

pub use output_folder::{OutputFolder, digest_of};

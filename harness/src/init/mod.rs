//! Starting points: a skeleton of an API's implementation, or a suite for a new API.

mod new_api;
mod prototype;
mod skeleton;

pub use new_api::write_suite;
pub use skeleton::write_skeleton;

use std::path::Path;

/// A path as a command's argument, where it must not read as an option.
fn as_argument(path: &Path) -> String {
    let text = path.display().to_string();
    if text.starts_with('-') { format!("./{text}") } else { text }
}

//! `tickproof export`

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::{LibraryKind, library_stem, system_libraries};
use crate::disk::OutputFolder;
use crate::engine::Session;
use crate::model::text::count;
use crate::model::{ApiId, Setup, Status};
use crate::report;

#[derive(clap::Args)]
pub struct Arguments {
    /// Gets include/<api>/, lib/ and lib/pkgconfig/
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Only this API
    #[arg(long = "api", value_name = "ID")]
    apis: Vec<ApiId>,
    #[command(flatten)]
    setup: Setup,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let session = Session::open(&arguments.setup)?;
    arguments.apis.iter().try_for_each(|id| session.suite().check_api_id(id))?;
    let mut ids = session.suite().api_ids();
    let has_a_library = |id: &ApiId| session.suite().outline(id).is_ok_and(|outline| !outline.is_system());
    ids.retain(|id| arguments.apis.is_empty() && has_a_library(id) || arguments.apis.contains(id));
    let root = &arguments.folder;
    let mut folder = OutputFolder::new(root);
    for id in &ids {
        for (path, bytes) in session.suite().files.under(&format!("include/{id}")) {
            folder.add(path, bytes);
        }
        if session.suite().outline(id)?.reference().is_none() {
            continue;
        }
        for kind in LibraryKind::all_for(session.target()) {
            let Some(library) = session.reference_file(id, kind)? else { continue };
            folder.copy(&library, Path::new("lib").join(library.file_name().unwrap_or_default()))?;
        }
        let description = pkg_config(id, &session.suite().api(id)?.summary, session.target());
        folder.add(format!("lib/pkgconfig/tickproof-{id}.pc"), description);
    }
    folder.extend("export")?;
    report::print(&format!("exported {} to {}\n", count(ids.len(), "API"), root.display()));
    Ok(Status::Conforms)
}

/// Its paths are relative to the file itself, so the folder can be moved.
fn pkg_config(api: &str, summary: &str, target: &str) -> String {
    format!(
        "prefix=${{pcfiledir}}/../..\n\
         includedir=${{prefix}}/include/{api}\n\
         libdir=${{prefix}}/lib\n\n\
         Name: tickproof-{api}\n\
         Description: {summary}\n\
         Version: {}\n\
         Cflags: -I${{includedir}}\n\
         Libs: -L${{libdir}} -l{}\n\
         Libs.private: {}\n",
        env!("CARGO_PKG_VERSION"),
        library_stem(api),
        system_libraries(target),
    )
}

//! `tickproof init`

use std::path::PathBuf;

use anyhow::Result;

use crate::engine::Session;
use crate::model::{ApiId, Setup, Status};
use crate::{init, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write to. No file of yours in it is replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write a C skeleton of this API, its headers and DIR/tickproof.toml
    #[arg(long, value_name = "ID", required_unless_present = "new_api")]
    api: Option<ApiId>,
    /// Write a small working suite for an API of your own
    #[arg(long, value_name = "ID", conflicts_with_all = ["api", "platform", "target", "suite"])]
    new_api: Option<ApiId>,
    /// Whose refusals are filled in [default: the target's]
    #[arg(long, value_name = "NAME|FILE")]
    platform: Option<String>,
    /// The system that the port is for [default: this one]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// A folder of cases, fixtures and headers to lay over the shipped suite
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let Arguments { folder, api, new_api, platform, target, suite } = arguments;
    let setup = Setup { suite: suite.clone(), platform: platform.clone(), target: target.clone(), ..Setup::default() };
    let session = Session::open(&setup)?;
    if let Some(id) = api {
        report::print(&init::write_skeleton(&session, id, folder)?);
    }
    if let Some(id) = new_api {
        report::print(&init::write_suite(session.suite(), id, folder)?);
    }
    Ok(Status::Conforms)
}

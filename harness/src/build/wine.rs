//! Makes Wine quiet, private to the cache, and able to load Rust's libraries.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use super::builder::Builder;
use super::cache::Key;
use crate::model::Runner;
use crate::process::run_tool;

const RANDOM_SOURCE: &str = "c-fixtures/support/programs/wine_random.c";
const SERVER_IDLE_SECONDS: u8 = 10;

pub fn runner(builder: &Builder, words: Vec<OsString>) -> Result<Runner> {
    let defaults: [(&str, OsString); 4] = [
        ("WINEPREFIX", builder.cache.path("wine", "prefix").into()),
        // Only the loader may speak, to name a DLL that it cannot find.
        ("WINEDEBUG", "-all,err+module".into()),
        // No offer to download .NET or a browser, no desktop menus, and no debugger after a crash.
        ("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d".into()),
        // Keeps glibc off the brk heap. Without a preloader, as in Debian, Linux may put that heap on
        // the page that Windows fixes at 0x7ffe0000, and Wine then exits with status 1 before `main`.
        ("MALLOC_MMAP_THRESHOLD_", "0".into()),
    ];
    let mut env: Vec<_> = defaults.into_iter().filter(|(name, _)| env::var_os(name).is_none()).collect();
    let mut search = env::var_os("WINEPATH").map_or_else(OsString::new, |own| OsString::from_iter([own, ";".into()]));
    search.push(missing_system_dlls(builder)?);
    env.push(("WINEPATH", search));

    // The first start fills the prefix, which is slow and noisy, and no case should pay for that.
    let _alone = builder.cache.lock("wine", "prefix")?;
    fs::create_dir_all(builder.cache.path("wine", "prefix"))?;
    // Debian's server would otherwise end between two runs. This fails if one is running already.
    let server = Path::new(&words[0]).with_file_name("wineserver");
    let _ = run_tool(Command::new(server).arg(format!("-p{SERVER_IDLE_SECONDS}")).envs(env.clone()));
    run_tool(Command::new(&words[0]).args(&words[1..]).args(["cmd", "/c", "exit"]).envs(env.clone()))?;
    keep_server_up(Command::new(&words[0]).args(&words[1..]).envs(env.clone()).current_dir(builder.cache.root()))?;
    Ok(Runner { words, env })
}

/// A server ends when it has had no client for a while, as during a long build, and one that is ending drops
/// a client that arrives. This client lasts until its input closes, which is when the harness ends.
fn keep_server_up(wine: &mut Command) -> Result<()> {
    let client = wine.arg("cmd").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::mem::forget(client);
    Ok(())
}

/// Wine searches this folder last, so a version that has its own DLL uses that.
fn missing_system_dlls(builder: &Builder) -> Result<PathBuf> {
    let object = builder.object(&builder.tree.join(RANDOM_SOURCE), &[])?;
    builder.cache.entry("wine", &Key::default().word(&object).name(), |folder| {
        fs::create_dir(folder)?;
        let dll = folder.join("bcryptprimitives.dll");
        run_tool(builder.toolchain.command().arg("-shared").arg(&object).arg("-o").arg(dll)).map(drop)
    })
}

//! The build cache notices every change, does no needless work, and survives sharing and killing.

use std::process::{Command, Stdio};
use std::time::Duration;

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};

/// Writes the compiler `./logging-cc`, which adds `flags` and logs its command lines to `cc.log`.
fn logging_compiler(bench: &Bench, flags: &str) {
    let log = bench.path("cc.log");
    bench.script("logging-cc", &format!("echo \"$*\" >>'{}'\nexec cc {flags} \"$@\"\n", log.display()));
}

fn with_cold_cache(bench: &Bench) -> Command {
    let mut command = bench.run_command(&["--lib", "libgood.so"]);
    command.env("TICKPROOF_CACHE", bench.path("the cache"));
    command
}

#[rstest]
fn a_changed_library_is_noticed(bench: Bench, #[values("lib.so", "lib.a")] library: &str) {
    for (add, status) in [(ADD, 0), (NARROW_ADD, 1), (ADD, 0)] {
        bench.library(library, &[add, NEGATE, NAME], &[]);
        bench.run(&["--lib", library]).exits(status);
    }
}

#[rstest]
fn a_changed_header_is_noticed_even_if_included_indirectly(bench: Bench) {
    bench.write("own/toy.h", bench.read("suite/include/toy/toy.h") + "#include \"detail.h\"\n");
    for (detail, status) in [("", 0), ("#define toy_add(left, right) 0\n", 1)] {
        bench.write("own/detail.h", detail);
        bench.run(&["--lib", "libgood.so", "--include", "own", "sums"]).exits(status);
    }
}

#[rstest]
fn a_changed_flag_or_compiler_is_noticed(bench: Bench) {
    bench.edit("suite/c-fixtures/toy/add.c", "return fx_end", "\n#ifdef SPOIL\nreturn 0;\n#endif\nreturn fx_end");
    bench.run(&["--lib", "libgood.so", "sums"]).exits(0);
    Outcome::of(bench.run_command(&["--lib", "libgood.so", "sums"]).env("CFLAGS", "-DSPOIL")).exits(1);
    for (flags, status) in [("", 0), ("-DSPOIL", 1)] {
        logging_compiler(&bench, flags);
        bench.run(&["--lib", "libgood.so", "--cc", "./logging-cc", "sums"]).exits(status);
    }
}

#[rstest]
fn a_warm_run_builds_nothing_and_another_library_only_relinks(bench: Bench) {
    logging_compiler(&bench, "");
    bench.library("libother.so", &[NAME, NEGATE, ADD], &[]);
    let compiles_and_links = |library: &str| {
        bench.write("cc.log", "");
        bench.run(&["--lib", library, "--cc", "./logging-cc"]).exits(0);
        [" -c ", library].map(|mark| bench.read("cc.log").contains(mark))
    };
    assert_eq!(compiles_and_links("libgood.so"), [true, true]);
    assert_eq!(compiles_and_links("libgood.so"), [false, false]);
    assert_eq!(compiles_and_links("libother.so"), [false, true]);
}

#[rstest]
fn runs_share_a_cold_cache(bench: Bench) {
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                Outcome::of(&mut with_cold_cache(&bench)).exits(0);
            });
        }
    });
}

#[rstest]
fn killed_runs_leave_the_cache_usable(bench: Bench) {
    for step in 1..12 {
        let mut run = with_cold_cache(&bench).env("TMPDIR", bench.path("")).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(17 * step));
        run.kill().unwrap();
        run.wait().unwrap();
    }
    Outcome::of(&mut with_cold_cache(&bench)).exits(0);
}

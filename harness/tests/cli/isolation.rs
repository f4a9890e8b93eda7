//! Whatever a library does to its process affects only the case that provoked it.

use std::process::Stdio;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, bench};

/// Builds `lib.so`, whose `toy_negate` first does `mischief`. That may call `note()` to write its process id to `pid`.
pub fn misbehave(bench: &Bench, mischief: &str) {
    let pid = bench.path("pid").display().to_string();
    let note = format!(
        r#"#include <sys/mman.h>
        static void note(void) {{
            FILE *file = fopen("{pid}.new", "w");
            fprintf(file, "%d", (int)getpid());
            fclose(file);
            rename("{pid}.new", "{pid}");
        }}
        static void await_note(void) {{ while (access("{pid}", F_OK) != 0) usleep(1000); }}"#
    );
    let negate = format!("int toy_negate(int value) {{ {mischief}; return -value; }}");
    bench.library("lib.so", &[ADD, &note, &negate, NAME], &[]);
}

fn is_noted_process_alive(bench: &Bench) -> bool {
    kill(Pid::from_raw(bench.read("pid").parse().unwrap()), None).is_ok()
}

#[rstest]
#[case::segmentation_fault("raise(SIGSEGV)", "SIGSEGV")]
#[case::abort(r#"fputs("last words\n", stderr); abort()"#, "last words")]
#[case::early_exit("exit(0)", "before the fixture finished")]
#[case::kills_its_group("kill(0, SIGKILL)", "SIGKILL")]
fn a_process_that_dies(bench: Bench, #[case] mischief: &str, #[case] says: &str) {
    misbehave(&bench, mischief);
    bench.run(&["--lib", "lib.so"]).exits(1).prints(says);
    assert_eq!(bench.verdicts(), ["pass", "pass", "crash"]);
}

#[rstest]
#[case::sleeps("signal(SIGTERM, SIG_IGN); for (;;) pause()")]
#[case::stops("raise(SIGSTOP)")]
#[case::prints(r#"for (;;) puts("again and again")"#)]
fn a_process_that_hangs(bench: Bench, #[case] mischief: &str) {
    misbehave(&bench, &format!("note(); {mischief}"));
    bench.run(&["--lib", "lib.so", "--timeout", "3"]).exits(1).prints("did not end within 3 s");
    assert_eq!(bench.verdicts(), ["pass", "pass", "timeout"]);
    assert!(!is_noted_process_alive(&bench));
}

#[rstest]
fn a_flood_of_output_is_capped_and_no_failure(bench: Bench) {
    misbehave(&bench, r#"for (int i = 0; i < 500000; i++) printf("%40d\n", i)"#);
    let is_capped = "relations.is_capped = '250000 < stdout | length < 270000'\nrelations.";
    bench.edit("suite/cases/toy/others.toml", "relations.", is_capped);
    bench.run(&["--lib", "lib.so"]).exits(0);
    assert_eq!(bench.verdicts(), ["pass"; 3]);
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::in_its_group("")]
#[case::in_a_session_of_its_own("setsid();")]
fn a_child_left_behind_is_killed(bench: Bench, #[case] escape: &str) {
    misbehave(&bench, &format!("if (fork() == 0) {{ {escape} note(); for (;;) pause(); }} await_note()"));
    bench.run(&["--lib", "lib.so"]).exits(0);
    assert!(!is_noted_process_alive(&bench));
}

#[cfg(target_os = "linux")]
#[rstest]
fn an_interrupt_leaves_no_process(bench: Bench, #[values(Signal::SIGINT, Signal::SIGTERM)] signal: Signal) {
    misbehave(&bench, "if (fork() == 0) note(); for (;;) pause()");
    let mut run = bench.run_command(&["--lib", "lib.so"]).stdout(Stdio::null()).spawn().unwrap();
    while !bench.path("pid").exists() {
        assert!(run.try_wait().unwrap().is_none(), "the run ended before its case started");
        std::thread::sleep(Duration::from_millis(10));
    }
    kill(Pid::from_raw(run.id().cast_signed()), signal).unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert!(!is_noted_process_alive(&bench));
    assert!(!bench.path("results.json").exists());
}

#[rstest]
#[case::sleeping("sleeps = true", "60", 0)]
#[case::working("sleeps = false", "1", 1)]
fn only_a_sleeping_case_runs_beside_a_full_set_of_jobs(
    bench: Bench,
    #[case] key: &str,
    #[case] timeout: &str,
    #[case] status: i32,
) {
    // Each of the three cases waits until all have started.
    let file = bench.path("started").display().to_string();
    let meet = format!(
        r#"static void meet(void) {{
            FILE *file = fopen("{file}", "a");
            fputc('.', file);
            while (fseek(file, 0, SEEK_END) == 0 && ftell(file) < 3) usleep(1000);
        }}
        int toy_add(int left, int right) {{ meet(); return left + right; }}
        int toy_negate(int value) {{ meet(); return -value; }}"#
    );
    bench.library("lib.so", &[&meet, NAME], &[]);
    bench.edit("suite/cases/toy/others.toml", "[\"TOY-2\"]", &format!("[\"TOY-2\"]\n{key}"));
    bench.run(&["--lib", "lib.so", "--jobs", "2", "--timeout", timeout]).exits(status);
}

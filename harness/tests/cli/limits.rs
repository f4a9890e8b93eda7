//! What a case may use, and what the machine and the environment must not change (docs/limits.md).

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rstest::rstest;

use crate::bench::{Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};
use crate::isolation::misbehave;
use crate::tools;

/// Bounded, in case the limit fails.
pub const HOG: &str = "for (long i = 0; i < 300 << 20; i += 4096) *(volatile char *)malloc(4096) = 1; sleep(30)";
pub const LITTER: &str = r#"static char block[1 << 20];
    for (char name[] = "a"; *name < 'd'; ++*name) {
        FILE *file = fopen(name, "w");
        for (int i = 0; i < 100; i++) block[0]++, fwrite(block, 1, sizeof block, file);
        fclose(file);
    }"#;

/// `run` of `lib.so`, started by a shell that first does `setting`.
fn run_after(bench: &Bench, setting: &str, options: &[&str]) -> Command {
    let run = bench.run_command(&[&["--lib", "lib.so"], options].concat());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setting}; exec \"$@\""), "sh"]).arg(run.get_program()).args(run.get_args());
    shell.envs(run.get_envs().filter_map(|(name, value)| Some((name, value?)))).current_dir(bench.path(""));
    shell
}

/// Starts a run, and returns once `toy_negate` is waiting for the file `go`.
fn waiting_run(bench: &Bench, setting: &str, options: &[&str]) -> (Child, Pid) {
    misbehave(bench, &format!(r#"note(); while (access("{}", F_OK) != 0) usleep(1000)"#, bench.path("go").display()));
    let mut run = run_after(bench, setting, options).stdout(Stdio::null()).spawn().unwrap();
    while !bench.path("pid").exists() {
        assert!(run.try_wait().unwrap().is_none(), "the run ended before its case started");
        std::thread::sleep(Duration::from_millis(10));
    }
    let id = Pid::from_raw(run.id().cast_signed());
    (run, id)
}

#[rstest]
#[case::memory(HOG.to_owned(), "used more than 100 MiB of memory")]
#[case::memory_of_a_child(format!("if (fork() == 0) {{ setsid(); {HOG}; _exit(0); }} sleep(30)"), "100 MiB of memory")]
#[case::disk(LITTER.to_owned(), "wrote more than 256 MiB")]
#[case::one_file_elsewhere("FILE *f = tmpfile(); fseek(f, 300 << 20, SEEK_SET); putc(0, f); fclose(f)".to_owned(), "SIGXFSZ")]
#[case::descriptor("close(3)".to_owned(), "the library closed a descriptor that is not its own")]
fn taking_too_much_fails_only_that_case(bench: Bench, #[case] mischief: String, #[case] says: &str) {
    misbehave(&bench, &mischief);
    bench.run(&["--lib", "lib.so", "--memory", "100"]).exits(1).prints(says).prints("--memory 100 ");
    assert_eq!(bench.verdicts(), ["pass", "pass", "crash"]);
}

#[rstest]
fn address_space_that_is_only_reserved_is_free(bench: Bench) {
    let reserve =
        "if (mmap(0, 1 << 30, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0) == MAP_FAILED) abort(); usleep(300000)";
    misbehave(&bench, reserve);
    bench.run(&["--lib", "lib.so", "--memory", "100"]).exits(0);
}

#[rstest]
fn a_folder_is_gone_before_the_next_case_starts(bench: Bench) {
    let last = bench.path("last").display().to_string();
    let add = format!(
        r#"#include <sys/stat.h>
        int toy_add(int left, int right) {{
            char folder[4096];
            const int is_left = access("{last}", F_OK) == 0;
            symlink(getcwd(folder, sizeof folder), "{last}");
            mkdir("closed", 0700), mkdir("closed/within", 0700), chmod("closed", 0);
            return left + right + is_left;
        }}"#
    );
    bench.library("lib.so", &[&add, NEGATE, NAME], &[]);
    bench.run(&["--lib", "lib.so", "--jobs", "1"]).exits(0);
    assert!(bench.path("last").is_symlink());
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::dies("if (malloc(600 << 20) == NULL) abort()")]
#[case::gives_up(
    "for (int i = 0; i < 600; i++) if (mmap(0, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0) == MAP_FAILED) value = 1"
)]
fn a_low_ulimit_is_not_the_librarys_fault(bench: Bench, #[case] mischief: &str) {
    misbehave(&bench, mischief);
    bench.run(&["--lib", "lib.so"]).exits(0);
    Outcome::of(&mut run_after(&bench, "ulimit -v 500000", &[])).exits(3).prints("`ulimit -v 500000`");
    assert_eq!(bench.verdicts(), ["pass", "pass", "skipped"]);

    bench.library("lib.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    Outcome::of(&mut run_after(&bench, "ulimit -v 500000", &[])).exits(1);
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_full_disk_is_not_the_librarys_fault(bench: Bench) {
    misbehave(&bench, r#"dup2(fileno(fopen("/dev/full", "w")), 3)"#);
    bench.run(&["--lib", "lib.so"]).exits(3).prints("the disk is full");
}

#[rstest]
fn a_suspended_run_does_not_time_out(bench: Bench) {
    let (mut run, id) = waiting_run(&bench, ":", &["--timeout", "3"]);
    kill(id, Signal::SIGSTOP).unwrap();
    std::thread::sleep(Duration::from_secs(4));
    kill(id, Signal::SIGCONT).unwrap();
    std::thread::sleep(Duration::from_millis(200));
    bench.write("go", "");
    assert_eq!(run.wait().unwrap().code(), Some(0));
}

/// Works for 0.6 s on one processor that it shares with four others, which are no part of the case.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub const CROWDED_OUT: &str = r#"extern int sched_getcpu(void), sched_setaffinity(int, size_t, void *);
    extern long clock(void);
    unsigned char cores[512] = {0};
    const int core = sched_getcpu(), fixture = getpid();
    cores[core / 8] = 1 << core % 8;
    sched_setaffinity(0, sizeof cores, cores);
    if (fork() == 0) {
        setpgid(0, 0);
        for (int i = 0; i < 4; i++) if (fork() == 0) { alarm(30); while (kill(fixture, 0) == 0) {} _exit(0); }
        _exit(0);
    }
    while (clock() < 600000) {}"#;

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[rstest]
#[case::waits_for_its_turn(CROWDED_OUT, 0)]
#[case::spins("for (;;) {}", 1)]
fn waiting_for_a_processor_is_not_hanging(bench: Bench, #[case] mischief: &str, #[case] status: i32) {
    misbehave(&bench, mischief);
    bench.run(&["--lib", "lib.so", "--timeout", "2", "negate"]).exits(status);
}

#[rstest]
fn nohup_protects_a_run(bench: Bench) {
    let (mut run, id) = waiting_run(&bench, "trap '' HUP", &[]);
    kill(id, Signal::SIGHUP).unwrap();
    std::thread::sleep(Duration::from_millis(200));
    bench.write("go", "");
    assert_eq!(run.wait().unwrap().code(), Some(0));
}

/// Adds 30 cases to the toy, and builds a `lib.so` that hangs in each call after adding a byte to `calls`.
pub fn hang_everywhere(bench: &Bench) {
    let case = |number| {
        format!(
            "[[case]]\nname = 'n{number}'\nsummary = 'It adds.'\ncovers = ['TOY-1']\nfixture = 'toy/add.c'\n\
             params = {{ left = {number}, right = 0 }}\nexpect = {{ sum = {number} }}\n"
        )
    };
    bench.write("suite/cases/toy/many.toml", format!("format = 1\n{}", (0..30).map(case).collect::<String>()));
    let hang = format!(
        r#"{{ FILE *file = fopen("{}", "a"); fputc('.', file); fclose(file); for (;;) pause(); }}"#,
        bench.path("calls").display()
    );
    bench.library("lib.so", &["int toy_add()", &hang, "int toy_negate()", &hang, "char *toy_name()", &hang], &[]);
}

#[rstest]
fn a_library_that_always_hangs_costs_few_timeouts(bench: Bench) {
    hang_everywhere(&bench);
    bench.run(&["--lib", "lib.so", "--timeout", "0.5", "--jobs", "2", "--repeat", "5"]).exits(1).prints("timed out");
    assert!(bench.read("calls").len() <= 10, "{}", bench.read("calls"));
}

pub const LEAK: &str = "static void *volatile block; for (int i = 0; i < 9; i++) block = malloc(99); block = NULL";

#[rstest]
#[case::unrelated("--num-callers=30")]
#[case::opposed("--error-exitcode=0 --leak-check=no --errors-for-leak-kinds=none")]
fn the_environment_does_not_switch_valgrind_off(bench: Bench, #[case] options: &str) {
    let Some(_) = tools::find(&["valgrind"]) else { return };
    misbehave(&bench, LEAK);
    let mut run = bench.run_command(&["--lib", "lib.so", "--runner", "valgrind", "--fail-fast", "negate"]);
    Outcome::of(run.env("VALGRIND_OPTS", options)).exits(1).prints("definitely lost");
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[rstest]
#[case::unrelated("undefined", "UBSAN_OPTIONS", "print_stacktrace=1", "signed integer overflow")]
#[case::opposed("undefined", "UBSAN_OPTIONS", "halt_on_error=0:exitcode=0", "signed integer overflow")]
#[case::leaks("address", "ASAN_OPTIONS", "detect_leaks=0:exitcode=0", "detected memory leaks")]
fn the_environment_does_not_switch_a_sanitizer_off(
    bench: Bench,
    #[case] sanitizer: &str,
    #[case] variable: &str,
    #[case] options: &str,
    #[case] says: &str,
) {
    misbehave(&bench, &format!("volatile int most = 2147483647; most++; {LEAK}"));
    bench.write("own.toml", "format = 1\napis = ['toy']\nsources = ['lib.so.c']\n");
    let mut run = bench.run_command(&["--impl", "own.toml", "negate"]);
    Outcome::of(run.env("CFLAGS", format!("-fsanitize={sanitizer}")).env(variable, options)).exits(1).prints(says);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[rstest]
fn the_environment_does_not_switch_the_poison_off(bench: Bench) {
    let add = "int toy_add(int left, int right) { int *sum = malloc(900); return sum[99] + left + right; }";
    bench.library("lib.so", &[add, NEGATE, NAME], &[]);
    Outcome::of(bench.run_command(&["--lib", "lib.so"]).env("MALLOC_PERTURB_", "0")).exits(1);
}

#[rstest]
fn export_spares_a_file_that_was_edited(bench: Bench) {
    let export = || bench.tickproof(&["export", "out", "--suite", "suite", "--api", "toy"]);
    export().exits(0);
    bench.edit("suite/include/toy/toy.h", "\n", "\n/* newer */\n");
    export().exits(0);
    bench.edit("out/include/toy/toy.h", "newer", "mine");
    export().refuses("toy.h was edited since");
    assert!(bench.read("out/include/toy/toy.h").contains("mine"));
}

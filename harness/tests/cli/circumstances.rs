//! Circumstances and the ledger, as a user's own API gets them from its data.

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NEGATE, bench};

const ROUTINES: &str = r#"
#include <toy.h>
#include "circumstances/lives.h"
#include "circumstances/routines.h"

static bool add(fx_life *life)
{
    fx_demand(life, toy_add((int)life->number, 1) == (int)life->number + 1, "the sum is wrong");
    return false;
}

static const fx_routine routines[] = {{"sum", .use = add}};
static const fx_routine_set set = {.routines = routines, .count = 1};
FX_ROUTINES(set)
"#;

const LEDGER: &str = r#"
[[case]]
name = "ledger"
summary = "Adding keeps nothing."
covers = ["TOY-1"]
fixture = "toy/lives.c"
params.rounds = 16
expect = { wrong_answer = "", leaks = "" }
"#;

fn add_circumstance(bench: &Bench, entry: &str) {
    bench.write("suite/cases/toy/more.toml", format!("format = 1\n[[circumstance]]\n{entry}\n"));
}

/// A library whose sums run `code` first.
fn adding_after(bench: &Bench, code: &str) {
    let headers = ["errno", "fcntl", "locale", "pthread", "sys/mman"].map(|name| format!("#include <{name}.h>\n"));
    let start = "static pid_t first;\nstatic pthread_t loader;\n\
        __attribute__((constructor)) static void load(void) { first = getpid(); loader = pthread_self(); }\n";
    let add = format!("int toy_add(int left, int right) {{ {code}; return left + right; }}\n");
    bench.library("lib.so", &[&headers.concat(), start, &add, NEGATE, NAME], &["-pthread"]);
}

#[rstest]
#[case("stale_errno", "if (errno == ERANGE) return 0")]
#[case("forked_child", "if (getpid() != first) return 0")]
#[case("named_thread", "if (!pthread_equal(loader, pthread_self())) return 0")]
#[case("small_stack", "volatile char room[400000]; for (int i = 400000; i--;) room[i] = 0")]
#[case("signals", "if (usleep(300000) != 0) return 0")]
#[case("watched_state", "signal(SIGPIPE, SIG_IGN)")]
#[cfg_attr(target_env = "gnu", case("process_locale", "if (*localeconv()->decimal_point != '.') return 0"))]
#[cfg_attr(target_env = "gnu", case("thread_locale", "if (*localeconv()->decimal_point != '.') return 0"))]
fn a_failure_names_its_circumstance(bench: Bench, #[case] name: &str, #[case] mistake: &str) {
    add_circumstance(&bench, &format!("name = '{name}'\ncases = ['sums::sm*']"));
    bench.run(&["--lib", "libgood.so"]).exits(0);
    assert_eq!(bench.case(&format!("toy::sums::small.{name}"))["verdict"], "pass");

    adding_after(&bench, mistake);
    let outcome = bench.run(&["--lib", "lib.so", "small"]);
    outcome.exits(1).prints(&format!("{name} (")).prints("without it, toy::sums::small passes");
}

#[rstest]
fn a_failure_says_when_the_plain_case_fails_too(bench: Bench) {
    add_circumstance(&bench, "name = 'stale_errno'\ncases = ['sums::small']");
    bench.library("lib.so", &[&ADD.replace('+', "-"), NEGATE, NAME], &[]);
    bench.run(&["--lib", "lib.so", "stale_errno"]).exits(1).prints("without it, toy::sums::small gives `fail`");
}

#[rstest]
#[case(
    "name = 'signal'\ncases = ['sums::small']",
    "more.toml:3: unknown circumstance `signal`; did you mean `signals`"
)]
#[case("name = 'signals'\ncases = ['sums::smal']", "more.toml:4: unknown case `sums::smal`")]
#[case("name = 'signals'\ncases = ['sums::*x*']", "unknown case `sums::*x*`")]
#[case("name = 'signals'\ncases = []", "needs something in `enter` and in `cases`")]
#[case("name = 'a b'\ncases = ['sums::small']", "the circumstance name `a b`")]
#[case("name = 'signals'\ncases = ['sums::small']\nparams.lefty = 1", "nothing reads the parameter `lefty`")]
#[case("name = 'signals'\ncases = ['sums::small']\nsources = ['toy/no.c']", "the suite has no c-fixtures/toy/no.c")]
fn a_mistaken_entry_is_refused(bench: Bench, #[case] entry: &str, #[case] cause: &str) {
    add_circumstance(&bench, entry);
    bench.run(&["--lib", "libgood.so"]).refuses(cause);
}

#[rstest]
#[cfg(target_os = "linux")]
#[case("void *volatile kept = malloc(8); (void)kept", Some("bytes of heap"))]
#[case("mmap(NULL, 65536, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)", Some("bytes of mappings"))]
#[case("open(\"/dev/null\", O_RDONLY)", Some("open descriptors"))]
#[case("static void *pool[100]; static int used; if (used < 100) pool[used++] = malloc(4096)", None)]
fn the_ledger_tells_a_leak_from_a_pool(bench: Bench, #[case] code: &str, #[case] leak: Option<&str>) {
    bench.write("suite/c-fixtures/toy/lives.c", ROUTINES);
    bench.write("suite/cases/toy/lives.toml", format!("format = 1\n{LEDGER}"));
    adding_after(&bench, code);
    let outcome = bench.run(&["--lib", "lib.so", "ledger"]);
    outcome.exits(i32::from(leak.is_some())).prints(leak.unwrap_or("conforms"));
}

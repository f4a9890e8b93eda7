//! The build cache notices every change, does no needless work, and survives sharing and killing.

use std::path::PathBuf;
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
fn a_warm_run_builds_no_fixture_and_another_library_only_relinks(bench: Bench) {
    logging_compiler(&bench, "");
    bench.library("libother.so", &[NAME, NEGATE, ADD], &[]);
    let compiles_and_links = |library: &str| {
        bench.write("cc.log", "");
        let mut command = bench.run_command(&["--lib", library, "--cc", "./logging-cc"]);
        Outcome::of(command.env("TICKPROOF_CACHE", bench.path("cache"))).exits(0);
        let log = bench.read("cc.log");
        (log.contains(" -c "), log.lines().any(|line| line.contains(library) && !line.contains("trial")))
    };
    assert_eq!(compiles_and_links("libgood.so"), (true, true));
    assert_eq!(compiles_and_links("libgood.so"), (false, false));
    assert_eq!(compiles_and_links("libother.so"), (false, true));
}

const ADD_BY_HELPER: &str = "int help(int, int); int toy_add(int left, int right) { return help(left, right); }";

fn helper(is_broken: bool) -> String {
    format!("int help(int left, int right) {{ return ({})(left + right); }}", if is_broken { "short" } else { "int" })
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::exact_name(&[("LDFLAGS", "-LD -l:libh.a")])]
#[case::through_the_driver(&[("LDFLAGS", "-Wl,-LD -lh")])]
#[case::library_path(&[("LDFLAGS", "-lh"), ("LIBRARY_PATH", "D")])]
#[case::folder_in_cflags(&[("LDFLAGS", "-lh"), ("CFLAGS", "-LD")])]
#[case::thin_archive(&[("LDFLAGS", "thin.a")])]
#[case::response_file(&[("LDFLAGS", "@link.rsp")])]
#[case::linker_script(&[("LDFLAGS", "script.ld")])]
fn a_changed_helper_is_noticed_however_it_is_reached(bench: Bench, #[case] variables: &[(&str, &str)]) {
    bench.library("lib.a", &[ADD_BY_HELPER, NEGATE, NAME], &[]);
    bench.library("D/libh.a", &[&helper(false)], &[]);
    bench.tool("ar", &["rcsT", "thin.a", "D/libh.a.o"]);
    bench.write("link.rsp", "-LD -lh");
    bench.write("script.ld", "INPUT(D/libh.a)");
    for is_broken in [false, true] {
        bench.library("D/libh.a", &[&helper(is_broken)], &[]);
        Outcome::of(bench.run_command(&["--lib", "lib.a", "sums"]).envs(variables.to_vec())).exits(is_broken.into());
    }
}

/// A port whose `toy_add` is broken by any one of many files.
fn port(bench: &Bench) {
    let add = "#include <width.h>\n#if __has_include(\"narrow.h\") || defined(NARROW)\n#define WIDTH short\n#endif\n\
               #ifndef WIDTH\n#define WIDTH int\n#endif\nint help(int, int);\n\
               int toy_add(int left, int right) { return (WIDTH)help(left, right); }\n";
    bench.write("port/toy.c", [add, NEGATE, NAME].concat());
    bench.write("port/late/width.h", "");
    bench.write("port/early/other.h", "");
    bench.write("port/flags.rsp", "");
    bench.write("port/early-libraries/other", "");
    bench.library("port/libh.a", &[&helper(false)], &[]);
    bench.write(
        "port/port.toml",
        "format = 1\napis = ['toy']\nsources = ['toy.c']\nsource_flags = ['-Iearly', '-I', 'late', '@flags.rsp']\n\
         ldflags = ['-Learly-libraries', '-L.', '-lh']\n",
    );
}

const EDITS: usize = 7;

fn edit_port(bench: &Bench, edit: usize, is_broken: bool) {
    let text = |broken: &'static str| if is_broken { broken } else { "" };
    let appear = |name: &str, contents: &str| match is_broken {
        true => bench.write(name, contents),
        false => drop(std::fs::remove_file(bench.path(name))),
    };
    match edit {
        0 => appear("port/early/width.h", "#define NARROW"),
        1 => appear("port/narrow.h", ""),
        2 => bench.write("port/flags.rsp", text("-DNARROW")),
        3 => bench.write("port/late/width.h", text("#define NARROW")),
        4 => bench.library("port/libh.a", &[&helper(is_broken)], &[]),
        5 if is_broken => bench.library("port/early-libraries/libh.a", &[&helper(true)], &[]),
        5 => appear("port/early-libraries/libh.a", ""),
        _ => {
            let source = bench.read("port/toy.c").replace("#define NARROW\n", "");
            bench.write("port/toy.c", [text("#define NARROW\n"), &source].concat());
        }
    }
}

#[rstest]
fn each_kind_of_edit_is_noticed(bench: Bench) {
    port(&bench);
    for (edit, is_broken) in (0..EDITS).flat_map(|edit| [(edit, false), (edit, true), (edit, false)]) {
        edit_port(&bench, edit, is_broken);
        bench.run(&["--impl", "port/port.toml", "sums::large"]).exits(is_broken.into());
    }
}

#[rstest]
fn after_random_edits_a_warm_cache_gives_the_verdict_of_an_empty_one(bench: Bench) {
    port(&bench);
    let (mut random, mut statuses) = (fastrand::Rng::with_seed(12), Vec::new());
    for round in 0..6 {
        for edit in 0..EDITS {
            edit_port(&bench, edit, random.u8(..9) == 0);
        }
        let [warm, empty] = ["warm".to_owned(), format!("empty {round}")].map(|cache| {
            let mut command = bench.run_command(&["--impl", "port/port.toml", "sums::large"]);
            Outcome::of(command.env("TICKPROOF_CACHE", bench.path(cache))).status
        });
        assert_eq!(warm, empty, "in round {round}");
        statuses.push(warm);
    }
    assert!(statuses.contains(&Some(0)) && statuses.contains(&Some(1)), "{statuses:?}");
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_file_that_only_the_assembler_reads_is_noticed(bench: Bench) {
    let add = r#"__asm__(".data\nextra: .incbin \"extra.bin\"\n.text"); extern char extra[] __attribute__((visibility("hidden")));
                 int toy_add(int left, int right) { return left + right + extra[0]; }"#;
    bench.write("toy.c", [add, NEGATE, NAME].concat());
    bench.write("port.toml", "format = 1\napis = ['toy']\nsources = ['toy.c']\n");
    for extra in [0, 1] {
        bench.write("extra.bin", [extra]);
        bench.run(&["--impl", "port.toml", "sums"]).exits(extra.into());
    }
}

fn cached_files(bench: &Bench) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(bench.path("the cache")).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

#[rstest]
fn a_damaged_cache_heals(bench: Bench) {
    Outcome::of(&mut with_cold_cache(&bench)).exits(0);
    for kind in ["programs", "pins", "objects", "suites"] {
        let is_entry = |file: &PathBuf| file.extension().is_none_or(|suffix| suffix != "seal");
        let of_kind = |file: &PathBuf| file.starts_with(bench.path("the cache").join(kind));
        for file in cached_files(&bench).into_iter().filter(is_entry).filter(of_kind) {
            let file = std::fs::File::options().write(true).open(file).unwrap();
            file.set_len(file.metadata().unwrap().len() / 2).unwrap();
        }
        bench.library(
            "libgood.so",
            &[ADD, NEGATE, NAME, &format!("int {kind};")][..if kind == "programs" { 3 } else { 4 }],
            &[],
        );
        Outcome::of(&mut with_cold_cache(&bench)).exits(0);
    }
}

#[rstest]
fn rebuilding_a_library_does_not_grow_the_cache_and_clearing_spares_other_files(bench: Bench) {
    let counts = [0, 1, 2, 3].map(|build| {
        bench.library("libgood.so", &[ADD, NEGATE, NAME, &format!("int build = {build};")], &[]);
        Outcome::of(&mut with_cold_cache(&bench)).exits(0);
        cached_files(&bench).len()
    });
    assert_eq!(counts[1], counts[3]);

    bench.write("the cache/programs/mine.c", "");
    let cache =
        |arguments: &[&str]| Outcome::of(bench.command(arguments).env("TICKPROOF_CACHE", bench.path("the cache")));
    cache(&["cache"]).exits(0).prints("the cache").prints("MiB");
    cache(&["cache", "--clear"]).exits(0).prints("\n0 B");
    assert!(bench.path("the cache/programs/mine.c").exists());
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

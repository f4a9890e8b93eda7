//! `--target`: finding the tools, and linking and running for another system.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};
use crate::tools::find;

const S390X: &str = "s390x-unknown-linux-gnu";
const WINDOWS: &str = "x86_64-pc-windows-gnu";
const MINGW: &str = "x86_64-w64-mingw32-gcc";
const GOOD: [&str; 3] = [ADD, NEGATE, NAME];

fn lacks_windows_tools() -> bool {
    find(&[MINGW]).and(find(&["wine"])).is_none()
}

fn compile(bench: &Bench, compiler: &str, name: &str, code: &[&str], flags: &[&str]) {
    let source = format!("{name}.c");
    bench.write(&source, code.concat());
    bench.tool(compiler, &[&[&source, "-o", name], flags].concat());
}

fn dll(bench: &Bench, name: &str, code: &[&str], flags: &[&str]) {
    compile(bench, MINGW, name, code, &[&["-shared"], flags].concat());
}

fn run_on_windows(bench: &Bench, libraries: &[&str]) -> Outcome {
    bench.run(&libraries.iter().flat_map(|library| ["--lib", library]).chain(["--target", WINDOWS]).collect::<Vec<_>>())
}

#[rstest]
#[case(S390X, ["gcc-s390x-linux-gnu libc6-dev-s390x-cross", "qemu-user"])]
#[case(WINDOWS, ["gcc-mingw-w64-x86-64", "`wine`"])]
fn every_absent_tool_is_named_at_once(bench: Bench, #[case] target: &str, #[case] tools: [&str; 2]) {
    let mut command = bench.command(&["run", "--target", target]);
    let outcome = Outcome::of(command.env("PATH", bench.path("empty")).env_remove("RUSTC").env_remove("CC"));
    outcome.refuses(tools[0]).refuses(tools[1]).refuses(&format!("rustup target add {target}"));
}

#[rstest]
fn a_named_library_needs_no_rust(bench: Bench) {
    let mut command = bench.run_command(&["--target", S390X, "--lib", "libgood.so"]);
    assert!(!Outcome::of(command.env("PATH", bench.path("empty"))).refuses("qemu-s390x").stderr.contains("rustup"));
}

#[rstest]
#[case::system("x86_64-unknown-freebsd")]
#[case::c_library("x86_64-unknown-linux-musl")]
fn the_hosts_compiler_does_not_pass_for_a_cross_compiler(bench: Bench, #[case] target: &str) {
    let outcome = bench.run(&["--lib", "libgood.so", "--target", target, "--cc", "cc", "--runner", "env"]);
    outcome.refuses(&format!("does not build for {target}"));
}

#[rstest]
fn a_big_endian_library_runs_under_its_emulator(bench: Bench) {
    if find(&["s390x-linux-gnu-gcc"]).and(find(&["qemu-s390x"])).is_none() {
        return;
    }
    let takes_first_byte = "int toy_negate(int value) { return -*(char *)&value; }\n";
    compile(&bench, "s390x-linux-gnu-gcc", "libport.so", &[ADD, takes_first_byte, NAME], &["-shared", "-fPIC"]);
    bench.run(&["--target", S390X, "--lib", "libport.so"]).exits(1);
    assert_eq!(bench.verdicts(), ["pass", "pass", "fail"]);
    bench.run(&["--target", S390X, "--lib", "libgood.so"]).refuses("is for the architecture");
}

#[rstest]
fn every_form_of_windows_library_is_judged(
    bench: Bench,
    #[values("bin/toy.dll", "renamed.dll", "lib/libtoy.dll.a", "libtoy.a")] library: &str,
) {
    if lacks_windows_tools() {
        return;
    }
    bench.write("lib/README", "");
    for (add, verdict) in [(ADD, "pass"), (NARROW_ADD, "fail")] {
        dll(&bench, "bin/toy.dll", &[add, NEGATE, NAME], &["-Wl,--out-implib,lib/libtoy.dll.a"]);
        std::fs::copy(bench.path("bin/toy.dll"), bench.path("renamed.dll")).unwrap();
        compile(&bench, MINGW, "toy.o", &[add, NEGATE, NAME], &["-c"]);
        bench.tool("x86_64-w64-mingw32-ar", &["rcs", "libtoy.a", "toy.o"]);
        run_on_windows(&bench, &[library]).exits((verdict == "fail").into());
        assert_eq!(bench.verdicts(), ["pass", verdict, "pass"]);
        assert_eq!(bench.results()["platform"], "windows");
    }
}

#[rstest]
fn the_first_windows_definition_wins(bench: Bench) {
    if lacks_windows_tools() {
        return;
    }
    dll(&bench, "narrow.dll", &[NARROW_ADD], &[]);
    dll(&bench, "good.dll", &GOOD, &[]);
    compile(&bench, MINGW, "good.o", &GOOD, &["-c"]);
    bench.tool("x86_64-w64-mingw32-ar", &["rcs", "libgood.a", "good.o"]);
    for good in ["good.dll", "libgood.a"] {
        run_on_windows(&bench, &["narrow.dll", good]).exits(1);
        assert_eq!(bench.verdicts(), ["pass", "fail", "pass"]);
        run_on_windows(&bench, &[good, "narrow.dll"]).refuses("none of the code of narrow.dll would run");
    }
}

#[rstest]
#[case::absent("", "missing")]
#[case::faulting("int toy_negate(int value) { return *(volatile int *)0; }\n", "crash")]
#[case::hanging("#include <windows.h>\nint toy_negate(int value) { Sleep(INFINITE); }\n", "timeout")]
fn one_bad_function_of_a_dll_spoils_only_its_cases(bench: Bench, #[case] negate: &str, #[case] verdict: &str) {
    if lacks_windows_tools() {
        return;
    }
    bench.edit("suite/include/toy/toy.h", "int toy_negate", "__declspec(dllimport) int toy_negate");
    dll(&bench, "toy.dll", &[ADD, negate, NAME], &[]);
    bench.run(&["--target", WINDOWS, "--lib", "toy.dll", "--timeout", "8"]).exits(1);
    assert_eq!(bench.verdicts(), ["pass", "pass", verdict]);
}

#[rstest]
fn a_dll_brings_its_neighbours_and_an_absent_one_is_named(bench: Bench) {
    if lacks_windows_tools() {
        return;
    }
    dll(&bench, "bin/helper.dll", &["int helper(int value) { return -value; }\n"], &[]);
    let negate = "int helper(int);\nint toy_negate(int value) { return helper(value); }\n";
    dll(&bench, "bin/toy.dll", &[ADD, negate, NAME], &["bin/helper.dll"]);
    run_on_windows(&bench, &["bin/toy.dll"]).exits(0);
    std::fs::remove_file(bench.path("bin/helper.dll")).unwrap();
    run_on_windows(&bench, &["bin/toy.dll"]).refuses("helper.dll");
}

/// Wine dies about once in 6,000 starts if it has that heap. This stand-in dies every time.
#[rstest]
fn wine_starts_without_a_brk_heap(bench: Bench) {
    if lacks_windows_tools() {
        return;
    }
    bench.script("picky/wine", "grep -F '[heap]' /proc/$$/maps >&2 && exit 1\nexec wine \"$@\"\n");
    dll(&bench, "toy.dll", &GOOD, &[]);
    bench.run(&["--target", WINDOWS, "--lib", "toy.dll", "--runner", "picky/wine"]).exits(0);
}

#[rstest]
fn a_cross_compiler_is_taken_from_cc_and_implies_its_target(bench: Bench) {
    if find(&["s390x-linux-gnu-gcc"]).and(find(&["qemu-s390x"])).is_none() {
        return;
    }
    compile(&bench, "s390x-linux-gnu-gcc", "libport.so", &GOOD, &["-shared", "-fPIC"]);
    bench.run(&["--lib", "libport.so", "--cc", "s390x-linux-gnu-gcc"]).exits(0);
    assert_eq!(bench.results()["target"], S390X);
    for (cc, used) in [("s390x-linux-gnu-gcc -DCHOSEN", "-DCHOSEN"), ("cc", "s390x-linux-gnu-gcc")] {
        Outcome::of(bench.run_command(&["--lib", "libport.so", "--target", S390X]).env("CC", cc)).exits(0);
        assert!(bench.results()["toolchain"]["compiler"].as_str().unwrap().contains(used));
    }
}

//! Fresh output of real compilers, judged by an independent YAML reader.

use crate::libyaml;
use crate::model::{Remark, YAML_V1, read};
use rstest::rstest;
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;
use tickproof_remarks_core::Format;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/remarks/samples");
const QUIRKS: &str = "quirks.c -fprofile-sample-use=quirks.prof -fdiagnostics-show-hotness";

/// A scratch copy of the samples, or nothing if one of the tools is not installed.
pub fn workshop(tools: &[&str]) -> Option<TempDir> {
    if let Some(tool) = tools.iter().find(|tool| Command::new(tool).arg("--version").output().is_err()) {
        assert!(env::var("TICKPROOF_REQUIRE_ALL").as_deref() != Ok("1"), "{tool} is not installed");
        println!("skipped: {tool} is not installed (see ci/libraries/compilers.sh)");
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    for sample in fs::read_dir(SAMPLES).unwrap().map(Result::unwrap) {
        fs::copy(sample.path(), folder.path().join(sample.file_name())).unwrap();
    }
    Some(folder)
}

pub fn run(folder: &TempDir, tool: &str, arguments: &str) {
    let mut command = Command::new(tool);
    // Only a nightly rustc writes remarks to files, and this lets a stable one.
    command.args(arguments.split(' ')).current_dir(folder).env("RUSTC_BOOTSTRAP", "1");
    let output = command.output().unwrap();
    assert!(output.status.success(), "{tool} {arguments}\n{}", String::from_utf8_lossy(&output.stderr));
}

fn record(folder: &TempDir, clang: &str, format: &str, arguments: &str) -> Vec<u8> {
    let recording = format!("-fsave-optimization-record={format} -foptimization-record-file={format}");
    run(folder, clang, &format!("-O2 -gline-tables-only -c -o out.o {recording} {arguments}"));
    fs::read(folder.path().join(format)).unwrap()
}

#[track_caller]
fn assert_reads(format: Format, input: &[u8], expected: &[Remark]) {
    let reading = read(format, input);
    assert_eq!(reading.errors, [""; 0]);
    assert_eq!(reading.remarks.len(), expected.len());
    reading.remarks.iter().zip(expected).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
}

fn judged(yaml: &[u8]) -> Vec<Remark> {
    let expected = libyaml::read(yaml);
    assert_reads(YAML_V1, yaml, &expected);
    expected
}

#[rstest]
fn c_in_yaml(#[values("clang-19", "clang-22")] clang: &str) {
    let Some(folder) = workshop(&[clang]) else { return };
    let remarks = judged(&record(&folder, clang, "yaml", QUIRKS));
    let has_value = |wanted| remarks.iter().flat_map(|remark| &remark.arguments).any(|argument| argument.1 == wanted);
    assert!(has_value("'") && has_value("\n") && has_value(""));
    assert!(remarks.iter().any(|remark| remark.pass.is_empty()));
    assert!(remarks.iter().any(|remark| remark.function == "crème"));
    assert!(remarks.iter().any(|remark| remark.hotness > u32::MAX.into()));
}

#[rstest]
fn cpp_in_yaml(#[values("clang-19", "clang-22")] clang: &str) {
    let Some(folder) = workshop(&[clang]) else { return };
    assert!(judged(&record(&folder, clang, "yaml", "containers.cpp")).len() > 500);
}

/// For Mach-O, clang leaves the metadata in the object file: version 0 from clang 19, and version 1 from 22.
#[rstest]
fn bitstream_with_separate_metadata(#[values("clang-19", "clang-22")] clang: &str) {
    let Some(folder) = workshop(&[clang, "llvm-objcopy-19"]) else { return };
    let arguments = format!("--target=x86_64-apple-macos11 {QUIRKS}");
    let expected = libyaml::read(&record(&folder, clang, "yaml", &arguments));
    assert!(!record(&folder, clang, "bitstream", &arguments).is_empty());
    run(&folder, "llvm-objcopy-19", "--dump-section __LLVM,__remarks=metadata out.o");
    assert_reads(Format::Bitstream, &fs::read(folder.path().join("metadata")).unwrap(), &expected);
}

#[test]
fn bitstream_in_one_file() {
    let Some(folder) = workshop(&["clang-22"]) else { return };
    let expected = libyaml::read(&record(&folder, "clang-22", "yaml", QUIRKS));
    assert_reads(Format::Bitstream, &record(&folder, "clang-22", "bitstream", QUIRKS), &expected);
}

#[test]
fn rust_in_yaml() {
    let Some(folder) = workshop(&["rustc"]) else { return };
    run(&folder, "rustc", "-O -Cdebuginfo=line-tables-only -Cremark=all -Zremark-dir=remarks words.rs");
    let files = fs::read_dir(folder.path().join("remarks")).unwrap();
    let count: usize = files.map(|file| judged(&fs::read(file.unwrap().path()).unwrap()).len()).sum();
    assert!(count > 100, "only {count} remarks");
}

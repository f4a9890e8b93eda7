//! One compilation, recorded as YAML and as bitstream. The bitstream has every string as the compiler held it.

use crate::compilers::{run, workshop};
use rstest::rstest;
use std::fs;
use tempfile::TempDir;
use tickproof_remarks_core::{Argument, Dialect, Format, Parser, Remark, Storage};

const MACH_O_TARGETS: &str = "arm64-apple-macos armv7-apple-ios x86_64-apple-macos";
const OTHER_TARGETS: &str = "amdgcn--amdhsa avr hexagon mips powerpc64le riscv64 s390x sparc wasm32";

fn record(folder: &TempDir, llc: &str, target: &str, format: &str, output: &str) -> Vec<u8> {
    let recording = format!("-pass-remarks-format={format} -pass-remarks-output={format}");
    run(folder, llc, &format!("-mtriple={target} twins.ll -filetype={output} -o out {recording}"));
    fs::read(folder.path().join(format)).unwrap()
}

fn read_all<'a>(format: Format, input: &'a [u8], storage: &'a Storage, target: &str) -> Vec<Remark<'a>> {
    let (mut parser, mut remark, mut remarks) = (Parser::new(format, input, storage), Remark::default(), Vec::new());
    while parser.read(&mut remark).unwrap_or_else(|error| panic!("{target}: {error}")) {
        remarks.push(remark.clone());
    }
    remarks
}

/// The two values of the sample that the YAML writer does not keep, and what it leaves of them.
fn as_yaml_keeps_it(value: &[u8]) -> &[u8] {
    match value {
        b"  indented\n    block\n  ]" => b"indented\n  block\n]\n",
        b"caf\xe9 is cut short" => "caf\u{fffd}".as_bytes(),
        _ => value,
    }
}

fn assert_twins(yaml: &[u8], bitstream: &[u8], target: &str) {
    let storage = Storage::default();
    let from_yaml = read_all(Format::Yaml(Dialect::V1), yaml, &storage, target);
    let from_bitstream = read_all(Format::Bitstream, bitstream, &storage, target);
    assert!(from_yaml.len() > 10, "{target}");
    assert_eq!(from_yaml.len(), from_bitstream.len(), "{target}");
    for (ours, mut twin) in from_yaml.into_iter().zip(from_bitstream) {
        twin.arguments.iter_mut().for_each(|argument| argument.value = as_yaml_keeps_it(argument.value));
        assert_eq!(ours, twin, "{target}");
    }
}

#[rstest]
fn for_mach_o(#[values("llc-13", "llc-14", "llc-16", "llc-19", "llc-22")] llc: &str) {
    let Some(folder) = workshop(&[llc, "llvm-objcopy-19"]) else { return };
    for target in MACH_O_TARGETS.split(' ') {
        let yaml = record(&folder, llc, target, "yaml", "obj");
        record(&folder, llc, target, "bitstream", "obj");
        run(&folder, "llvm-objcopy-19", "--dump-section __LLVM,__remarks=metadata out");
        assert_twins(&yaml, &fs::read(folder.path().join("metadata")).unwrap(), target);
    }
}

#[test]
fn for_other_targets() {
    let Some(folder) = workshop(&["llc-22"]) else { return };
    for target in OTHER_TARGETS.split(' ') {
        let [yaml, bitstream] = ["yaml", "bitstream"].map(|format| record(&folder, "llc-22", target, format, "null"));
        assert_twins(&yaml, &bitstream, target);
    }
}

/// These releases have no place for a string table outside Mach-O, so the file's own lines are the witness.
#[rstest]
fn without_a_twin(#[values("llc-13", "llc-14", "llc-16", "llc-19")] llc: &str) {
    let Some(folder) = workshop(&[llc]) else { return };
    for target in OTHER_TARGETS.split(' ') {
        let (yaml, storage) = (record(&folder, llc, target, "yaml", "asm"), Storage::default());
        let remarks = read_all(Format::Yaml(Dialect::V1), &yaml, &storage, target);
        let lines = |start: &[u8]| yaml.split(|&byte| byte == b'\n').filter(|line| line.starts_with(start)).count();
        let arguments: Vec<&Argument> = remarks.iter().flat_map(|remark| &remark.arguments).collect();
        assert_eq!((remarks.len(), arguments.len()), (lines(b"--- !"), lines(b"  - ")), "{target}");
        let mut counts = arguments.iter().filter(|argument| argument.key.starts_with(b"INST_")).peekable();
        assert!(counts.peek().is_some(), "{target}");
        assert!(counts.all(|count| count.value.iter().all(u8::is_ascii_digit)), "{target}");
    }
}

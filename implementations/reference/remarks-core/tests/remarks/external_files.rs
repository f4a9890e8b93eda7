//! Containers that name the file in which their remarks are.

use crate::bitstream_writer::Meta::{Blob, Plain};
use crate::bitstream_writer::{Content, Packing, Writer};
use crate::model::{Reading, Remark, drain, read};
use rstest::rstest;
use std::fs;
use std::path::Path;
use tickproof_remarks_core::{Format, Parser, Storage};

fn content() -> Content {
    Content::new(&[Remark::head()], 0)
}

fn link(version: u64, path: &Path) -> Vec<u8> {
    let (writer, path) = (Writer::new(Packing::Usual), Blob(4, path.to_str().unwrap().as_bytes()));
    let link = match version {
        0 => writer.meta(&[Plain(1, &[0, 0]), Blob(3, &content().table), path]),
        _ => writer.meta(&[Plain(1, &[1, 0]), path]),
    };
    link.bytes
}

fn follow(version: u64, path: &Path) -> Reading {
    read(Format::Bitstream, link(version, path))
}

fn remarks_file(version: u64) -> Vec<u8> {
    match version {
        0 => Writer::new(Packing::Usual).meta(&[Plain(1, &[0, 1]), Plain(2, &[0])]).remarks(&content().blocks).bytes,
        _ => content().whole_file(1, Packing::Usual),
    }
}

#[rstest]
fn what_the_named_file_holds_decides(#[values(0, 1)] version: u64) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("remarks");
    let wrong_type = "Error while parsing Meta block: Wrong container type in external file.";
    let not_remarks = format!("'{}': not a remarks file", path.display());
    let link_info = [version, 0];
    let link_to_itself = [Plain(1, &link_info), Blob(4, path.to_str().unwrap().as_bytes())];
    for (bytes, expected) in [
        (remarks_file(version), Reading::clean(&[Remark::head()])),
        (Vec::new(), Reading::clean(&[])),
        (remarks_file(1 - version), Reading::failed(&[], wrong_type)),
        (Writer::new(Packing::Usual).meta(&link_to_itself).bytes, Reading::failed(&[], wrong_type)),
        (b"secret".into(), Reading::failed(&[], &not_remarks)),
        (b"s".into(), Reading::failed(&[], &not_remarks)),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(follow(version, &path), expected);
    }
}

#[test]
fn the_storage_decides_whether_a_file_is_opened() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, remarks_file(1)).unwrap();
    let input = link(1, file.path());
    let read_with = |storage: &Storage| drain(Parser::new(Format::Bitstream, &input, storage));
    assert!(read_with(&Storage::without_files()).errors[0].ends_with("this parser does not open files"));

    let shared = Storage::default();
    assert_eq!(read_with(&shared), Reading::clean(&[Remark::head()]));
    assert_eq!(read_with(&shared), Reading::failed(&[], "This storage already holds a file."));
}

#[test]
fn an_absent_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("absent");
    let message = format!("'{}': {}", path.display(), fs::metadata(&path).unwrap_err());
    assert_eq!(follow(1, &path), Reading::failed(&[], &message));
}

#[test]
fn a_folder_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert!(follow(1, folder.path()).errors[0].ends_with("not a regular file"));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_for_a_writer() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pipe");
    nix::unistd::mkfifo(&path, nix::sys::stat::Mode::S_IRWXU).unwrap();
    assert!(follow(0, &path).errors[0].ends_with("not a regular file"));
}

/// The file is sparse, so it takes no room.
#[cfg(unix)]
#[test]
fn an_oversized_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(tickproof_remarks_core::limits::FILE_BYTES + 1).unwrap();
    assert!(follow(0, file.path()).errors[0].ends_with("larger than 4294967295 bytes"));
}

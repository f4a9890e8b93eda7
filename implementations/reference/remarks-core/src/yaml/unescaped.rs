//! What LLVM's writer copies into a document without the escapes that YAML needs. Only a document that the
//! general reader has refused is searched for these.

use super::scalar::Split;
use crate::storage::Strings;

/// An instruction mix makes its keys of this and a mnemonic. No other key is made from data.
const MNEMONIC_PREFIX: &[u8] = b"INST_";

/// Of each line in the block scalar of an argument.
const BLOCK_INDENT: &[u8] = b"      ";

/// A key that holds any bytes, as LLVM 13 to 16 write them, and the text from its colon on.
pub(super) fn key(text: &[u8]) -> Split<'_> {
    if !text.starts_with(MNEMONIC_PREFIX) {
        return None;
    }
    // The mnemonic of several instructions has a line break and a tab between them.
    let end = memchr::memchr_iter(b'\n', text).find(|&at| text.get(at + 1) != Some(&b'\t'))?;
    text.split_at_checked(memchr::memrchr(b':', &text[..end])?)
}

/// A block scalar whose lines hold any bytes and have any indentation of their own, and the text after it.
pub(super) fn block<'a>(text: &'a [u8], strings: &mut Strings<'a>) -> Split<'a> {
    let header = text.strip_prefix(b"|")?;
    let line_end = [&b"\n"[..], b"\r\n"].into_iter().find(|line_end| header.starts_with(line_end))?;
    let mut rest = &header[line_end.len()..];
    let mut value = Vec::new();
    while let Some(indented) = rest.strip_prefix(BLOCK_INDENT) {
        let (line, after) = indented.split_at(memchr::memchr(b'\n', indented)? + 1);
        value.extend_from_slice(line.strip_suffix(line_end)?);
        value.push(b'\n');
        rest = after;
    }
    // Some releases leave an empty line after the block.
    rest = rest.strip_prefix(line_end).unwrap_or(rest);
    (!value.is_empty()).then(|| (strings.share(&value), rest))
}

//! Cuts a stream into documents. YAML forbids a marker at the start of a line within any node, so this takes
//! no knowledge of nodes, and damage in one document cannot cost the one before it.

/// The blank lines and comments at the front of `stream` or, if there are none, its first document with its
/// directives and its `...` line.
pub(super) fn first(stream: &[u8]) -> &[u8] {
    let comments = leading_comments(stream);
    if !comments.is_empty() {
        return comments;
    }
    let (mut length, mut started) = (0, false);
    while length < stream.len() {
        let whole_line = first_line(&stream[length..]);
        let line = without_byte_order_mark(whole_line);
        if started && has_marker(line, b"---") {
            break;
        }
        length += whole_line.len();
        if has_marker(line, b"...") {
            break;
        }
        started |= !line.starts_with(b"%") && !is_comment(line);
    }
    &stream[..length]
}

pub(super) fn leading_comments(stream: &[u8]) -> &[u8] {
    let mut length = 0;
    while let line @ [_, ..] = first_line(&stream[length..])
        && is_comment(without_byte_order_mark(line))
    {
        length += line.len();
    }
    &stream[..length]
}

/// Blank lines count.
fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'#', ..])
}

pub(super) fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// The first line with its break, which is LF, CR or both.
pub(super) fn first_line(text: &[u8]) -> &[u8] {
    match memchr::memchr2(b'\n', b'\r', text) {
        Some(end) if text[end..].starts_with(b"\r\n") => &text[..end + 2],
        Some(end) => &text[..=end],
        None => text,
    }
}

fn has_marker(line: &[u8], marker: &[u8]) -> bool {
    matches!(line.strip_prefix(marker), Some([] | [b' ' | b'\t' | b'\r' | b'\n', ..]))
}

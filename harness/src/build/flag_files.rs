//! The files and folders that a compiler's options name.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;

/// Options that a path may follow without a space.
const JOINED: [&str; 10] = ["-I", "-L", "-B", "-T", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "@"];

/// Every part of a word that is the path of something, also within response files. It errs towards too many.
pub fn named_paths<S: AsRef<OsStr>>(words: impl IntoIterator<Item = S>) -> BTreeSet<PathBuf> {
    let mut pending: Vec<String> = words.into_iter().map(|word| word.as_ref().to_string_lossy().into()).collect();
    let (mut found, mut expanded) = (BTreeSet::new(), BTreeSet::new());
    while let Some(word) = pending.pop() {
        if word.starts_with("-D") {
            continue;
        }
        for part in word.split([',', '=']).chain([word.as_str()]) {
            let forms = JOINED.iter().filter_map(|option| part.strip_prefix(option)).chain([part]);
            found.extend(forms.map(PathBuf::from).filter(|path| path.exists()));
            if let Some(response) = part.strip_prefix('@').filter(|file| expanded.insert(file.to_string())) {
                let text = fs::read(response).unwrap_or_default();
                pending.extend(shlex::split(&String::from_utf8_lossy(&text)).unwrap_or_default());
            }
        }
    }
    found
}

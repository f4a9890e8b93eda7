//! The variables that steer the compiler, as a report may show them.

use std::env;

use itertools::Itertools;

use crate::model::text::shell_line;

/// The words with `...` for the value of each macro, which may be a secret.
pub fn redacted(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut follows_option = false;
    let redact = |word: String| {
        let defines = follows_option || word.starts_with("-D") || word.contains(",-D");
        let value = word.find('=').filter(|_| defines);
        let long_value = word.strip_prefix("--define-macro=").and_then(|rest| rest.find('=')).map(|at| at + 15);
        follows_option = word == "-D" || word == "--define-macro";
        value.or(long_value).map_or(word.clone(), |at| format!("{}=...", &word[..at]))
    };
    words.into_iter().map(redact).collect()
}

/// Shell assignments, each followed by a space, that give another run the same compiler and flags.
/// One that holds a macro's value stops the shell instead, unless the variable is set there.
pub fn flag_assignments(target: &str) -> String {
    let forms = |name: &str| {
        [
            name.to_owned(),
            format!("HOST_{name}"),
            format!("TARGET_{name}"),
            format!("{name}_{}", target.replace('-', "_")),
        ]
    };
    let names = ["CC", "CFLAGS", "CPPFLAGS"].into_iter().flat_map(forms).chain(["LDFLAGS".to_owned()]);
    let assign = |name: String| {
        let value = env::var(&name).ok().filter(|value| !value.trim().is_empty())?;
        let words = shlex::split(&value)?;
        let shown = redacted(words.clone());
        let is_inert = |c: &char| c.is_ascii_alphanumeric() || " -_=,./+".contains(*c);
        let reminder: String = shown.join(" ").chars().filter(is_inert).collect();
        Some(match shown == words {
            true => format!("{name}={} ", shell_line([value])),
            false => format!("{name}=\"${{{name}:?set it to {reminder}}}\" "),
        })
    };
    names.filter_map(assign).join("")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_values_of_macros_are_hidden() {
        let words = "-DA=1 -D B=2 -DC -Wp,-DE=3 --define-macro=F=4 -std=c11".split(' ').map(String::from);
        assert_eq!(super::redacted(words).join(" "), "-DA=... -D B=... -DC -Wp,-DE=... --define-macro=F=... -std=c11");
    }
}

//! The variables that poison the heap, and that make a memory checker fail the process.

use std::ffi::OsString;

pub struct Setting {
    pub variable: &'static str,
    pub value: &'static str,
    /// Stands between the options of a list, in which the last one wins. None if the value is not a list.
    pub separator: Option<&'static str>,
}

const fn list(variable: &'static str, separator: &'static str, value: &'static str) -> Setting {
    Setting { variable, value, separator: Some(separator) }
}

pub const SETTINGS: [Setting; 9] = [
    Setting { variable: "MALLOC_PERTURB_", value: "85", separator: None },
    Setting { variable: "MallocScribble", value: "1", separator: None },
    // Blocks in glibc's per-thread cache escape both the poison and the count of freed bytes.
    list("GLIBC_TUNABLES", ":", "glibc.malloc.tcache_count=0"),
    list("ASAN_OPTIONS", ":", "halt_on_error=1:poison_heap=1:exitcode=97"),
    // Read after ASAN_OPTIONS, and only where leaks can be detected.
    list("LSAN_OPTIONS", ":", "detect_leaks=1:leak_check_at_exit=1:exitcode=97"),
    list("MSAN_OPTIONS", ":", "halt_on_error=1:exitcode=97"),
    list("TSAN_OPTIONS", ":", "report_bugs=1:exitcode=97"),
    list("UBSAN_OPTIONS", ":", "halt_on_error=1:exitcode=97"),
    list(
        "VALGRIND_OPTS",
        " ",
        "-q --error-exitcode=97 --memcheck:undef-value-errors=yes --memcheck:leak-check=full \
         --memcheck:show-leak-kinds=definite --memcheck:errors-for-leak-kinds=definite",
    ),
];

impl Setting {
    /// Ours come last, so that what happens to be in the user's environment switches nothing off.
    pub fn after_inherited(&self) -> OsString {
        let inherited = std::env::var_os(self.variable).filter(|options| !options.is_empty());
        match inherited.zip(self.separator) {
            Some((inherited, separator)) => OsString::from_iter([inherited, separator.into(), self.value.into()]),
            None => self.value.into(),
        }
    }
}

/// The value for a variable that a manifest or a case sets. That is deliberate, so the options that it names win.
pub fn with_checks(variable: &str, chosen: &str) -> String {
    match SETTINGS.iter().find(|setting| setting.variable == variable) {
        Some(Setting { value, separator: Some(separator), .. }) => format!("{value}{separator}{chosen}"),
        _ => chosen.to_owned(),
    }
}

//! What both formats describe. Strings are bytes, because a string table may hold any.

/// The values are those of `enum LLVMRemarkType` and of the bitstream's remark header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub enum Kind {
    #[default]
    Unknown,
    Passed,
    Missed,
    Analysis,
    AnalysisFpCommute,
    AnalysisAliasing,
    Failure,
}

impl Kind {
    /// Every kind, at the index of its value.
    pub const ALL: [Self; 7] = [
        Self::Unknown,
        Self::Passed,
        Self::Missed,
        Self::Analysis,
        Self::AnalysisFpCommute,
        Self::AnalysisAliasing,
        Self::Failure,
    ];

    /// The YAML tag. `Unknown` has none, so its tag is empty.
    pub const fn tag(self) -> &'static [u8] {
        const TAGS: [&str; Kind::ALL.len()] =
            ["", "!Passed", "!Missed", "!Analysis", "!AnalysisFPCommute", "!AnalysisAliasing", "!Failure"];
        TAGS[self as usize].as_bytes()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a [u8],
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument<'a> {
    pub key: &'a [u8],
    pub value: &'a [u8],
    pub location: Option<Location<'a>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remark<'a> {
    pub kind: Kind,
    /// The YAML tag with its `!`, which the struct API reports in place of a kind.
    pub tag: &'a [u8],
    pub pass: &'a [u8],
    pub name: &'a [u8],
    pub function: &'a [u8],
    pub location: Option<Location<'a>>,
    /// Zero if the remark has none.
    pub hotness: u64,
    pub arguments: Vec<Argument<'a>>,
}

impl Remark<'_> {
    /// Empties the remark but keeps its room for arguments.
    #[inline]
    pub fn clear(&mut self) {
        self.arguments.clear();
        (self.kind, self.location, self.hotness) = (Kind::Unknown, None, 0);
        (self.tag, self.pass, self.name, self.function) = (b"", b"", b"", b"");
    }
}

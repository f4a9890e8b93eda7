//! Remarks that own their strings, and a way to read a whole input into them.

use tickproof_remarks_core::{self as parser, Dialect, Format, Kind, Parser, Storage};

pub const YAML_V0: Format = Format::Yaml(Dialect::V0);
pub const YAML_V1: Format = Format::Yaml(Dialect::V1);

/// The least that makes a remark, on four lines.
pub const HEAD: &str = "--- !Missed\nPass: p\nName: n\nFunction: f\n";

/// File, line and column.
pub type Location = (String, u32, u32);

/// Key, value and location.
pub type Argument = (String, String, Option<Location>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remark {
    pub tag: String,
    pub pass: String,
    pub name: String,
    pub function: String,
    pub location: Option<Location>,
    pub hotness: u64,
    pub arguments: Vec<Argument>,
}

impl Remark {
    /// What [`HEAD`] says.
    pub fn head() -> Self {
        Self { tag: "!Missed".into(), pass: "p".into(), name: "n".into(), function: "f".into(), ..Self::default() }
    }

    pub fn kind(&self) -> u64 {
        let tags = ["!Passed", "!Missed", "!Analysis", "!AnalysisFPCommute", "!AnalysisAliasing", "!Failure"];
        tags.iter().position(|&tag| tag == self.tag).map_or(0, |index| index as u64 + 1)
    }

    fn own(remark: &parser::Remark) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let place = |at: parser::Location| (String::from_utf8_lossy(at.file).into_owned(), at.line, at.column);
        let arguments = remark.arguments.iter().map(|it| (text(it.key), text(it.value), it.location.map(place)));
        let owned = Self {
            tag: text(remark.tag),
            pass: text(remark.pass),
            name: text(remark.name),
            function: text(remark.function),
            location: remark.location.map(place),
            hotness: remark.hotness,
            arguments: arguments.collect(),
        };
        assert_eq!(remark.kind, Kind::ALL[owned.kind() as usize]);
        owned
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    pub remarks: Vec<Remark>,
    pub errors: Vec<String>,
}

impl Reading {
    pub fn clean(remarks: &[Remark]) -> Self {
        Self { remarks: remarks.into(), errors: Vec::new() }
    }

    pub fn failed(remarks: &[Remark], error: &str) -> Self {
        Self { remarks: remarks.into(), errors: vec![error.into()] }
    }
}

/// Reads `input` with the fast path and without it, and checks that the two agree.
#[track_caller]
pub fn read(format: Format, input: impl AsRef<[u8]>) -> Reading {
    let storages = [Storage::default(), Storage::default()];
    let [usual, general] = storages.each_ref().map(|storage| Parser::new(format, input.as_ref(), storage));
    let reading = drain(usual);
    assert_eq!(reading, drain(general.without_scanner()), "the scanner disagrees with the general reader");
    reading
}

/// Reads to the end or to a final error, and checks that a further read gives the same answer.
pub fn drain(mut parser: Parser) -> Reading {
    let (mut reading, mut remark) = (Reading::default(), parser::Remark::default());
    loop {
        let outcome = parser.read(&mut remark);
        match &outcome {
            Ok(true) => reading.remarks.push(Remark::own(&remark)),
            Ok(false) => {}
            Err(error) => reading.errors.push(error.to_string()),
        }
        if outcome.as_ref().map_or_else(parser::Error::is_final, |more| !more) {
            assert_eq!(parser.read(&mut remark), outcome);
            return reading;
        }
    }
}

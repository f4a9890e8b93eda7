//! Turns a header's declarations into the heads of definitions.
//!
//! The header is read as written, without a preprocessor: the skeleton is for any target, and keeps its macros.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

const QUALIFIERS: [&str; 6] = ["const", "volatile", "restrict", "__restrict", "register", "_Atomic"];
const TAGS: [&str; 3] = ["struct", "union", "enum"];
const BASIC_TYPES: [&str; 12] =
    ["void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "_Bool", "bool", "_Complex"];

#[derive(Debug, PartialEq)]
pub struct Prototype {
    /// Up to the function's name, with it.
    pub opening: String,
    /// Each has a name.
    pub parameters: Vec<String>,
    /// What follows the list in a function that returns a pointer to a function.
    pub closing: String,
}

impl Prototype {
    pub fn find(header: &str, function: &str) -> Option<Prototype> {
        let call = Regex::new(&format!(r"\b{}\s*\(", regex_lite::escape(function))).ok()?;
        statements(header).iter().filter(|statement| !statement.starts_with("typedef ")).find_map(|statement| {
            let found = call.find(statement)?;
            let (before, rest) = (&statement[..found.start()], &statement[found.end()..]);
            let (list, after) = rest.split_at(end_of_group(rest)?);
            let words = before.split(' ').filter(|word| *word != "extern").join(" ");
            // Attributes after the list are allowed only in a declaration.
            let is_nested = before.matches('(').count() > before.matches(')').count();
            Some(Prototype {
                opening: format!("{}{function}", words.trim_start().replace("* ", "*")),
                parameters: split_at_commas(list)
                    .into_iter()
                    .zip(1..)
                    .map(|(text, place)| named(text, place))
                    .collect(),
                closing: if is_nested { after[1..].to_owned() } else { String::new() },
            })
        })
    }

    pub fn returns_pointer(&self) -> bool {
        self.opening.contains('*')
    }

    pub fn returns_nothing(&self) -> bool {
        !self.returns_pointer() && self.opening.split(' ').any(|word| word == "void")
    }

    /// Parameters that pass `width` go under the first.
    pub fn head(&self, width: usize) -> String {
        let mut lines = vec![format!("{}(", self.opening)];
        for (index, parameter) in self.parameters.iter().enumerate() {
            let last = lines.len() - 1;
            if index > 0 && lines[last].len() + parameter.len() + 3 > width {
                lines[last] += ",";
                lines.push(" ".repeat(self.opening.len() + 1) + parameter);
            } else {
                lines[last] += &format!("{}{parameter}", if index > 0 { ", " } else { "" });
            }
        }
        format!("{}){}", lines.join("\n"), self.closing)
    }
}

/// What ends in a semicolon outside any braces, each on one line.
fn statements(header: &str) -> Vec<String> {
    static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
        let linkage = r#"extern\s*"C"\s*\{?|\b(?:\w+_)?(?:BEGIN|END)_(?:C_)?DECLS\b|\b\w*EXTERN_C_(?:BEGIN|END)\b"#;
        let pattern = format!(r#"(?s:/\*.*?\*/)|//.*|{linkage}|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')"#);
        Regex::new(&pattern).expect("the pattern is a constant")
    });
    let joined = header.replace("\r\n", "\n").replace("\\\n", "");
    let code = NOT_CODE.replace_all(&joined, |found: &regex_lite::Captures| match found.get(1) {
        Some(literal) => literal.as_str().replace([';', '{', '}'], " "),
        None => " ".to_owned(),
    });
    let (mut found, mut current, mut depth) = (Vec::new(), String::new(), 0usize);
    for c in code.lines().filter(|line| !line.trim_start().starts_with('#')).join(" ").chars() {
        match c {
            '{' => depth += 1,
            // The brace that ends `extern "C"` has lost its partner.
            '}' => (depth, current) = (depth.saturating_sub(1), String::new()),
            ';' if depth == 0 => found.push(std::mem::take(&mut current).split_whitespace().join(" ")),
            _ => current.push(c),
        }
    }
    found
}

/// Where the parenthesis that is already open closes.
fn end_of_group(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })
}

fn split_at_commas(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && c == ','
    };
    list.split(is_separator).map(str::trim).collect()
}

/// A definition needs the names that a declaration may leave out.
fn named(parameter: &str, place: usize) -> String {
    if ["", "void", "..."].contains(&parameter) {
        return if parameter.is_empty() { "void" } else { parameter }.to_owned();
    }
    // A name stands before the first `)` or `[`, after the type and after every `*`.
    let (declarator, suffix) = parameter.split_at(parameter.find([')', '[']).unwrap_or(parameter.len()));
    let words = |text: &'_ str| {
        let all = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        all.filter(|word| !word.is_empty() && !QUALIFIERS.contains(word) && !TAGS.contains(word))
            .map(str::to_owned)
            .collect_vec()
    };
    let has_name = match declarator.rsplit_once('*') {
        Some((_, after)) => !words(after).is_empty(),
        None => matches!(&words(declarator)[..], [_, .., last] if !BASIC_TYPES.contains(&last.as_str())),
    };
    let (declarator, space) = (declarator.trim_end(), if declarator.trim_end().ends_with('*') { "" } else { " " });
    if has_name { parameter.to_owned() } else { format!("{declarator}{space}argument_{place}{suffix}") }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("/* f(1); */ // f(2);\nextern const char *\nf ( void ) ;", "const char *f(void)")]
    #[case("#define G(x) \\\r\n f(x);\r\nextern \"C\" {\nint f();\n}", "int f(void)")]
    #[case("__BEGIN_DECLS\nAPI int f(int a, ...) __attribute__((format(printf, 1, 2)));", "API int f(int a, ...)")]
    #[case("struct s { int (*g)(int); }; static inline int h(void) { return f(1); } int f(int n);", "int f(int n)")]
    #[case(
        "int buf(int a); int f(unsigned long, const t, char **);",
        "int f(unsigned long argument_1, const t argument_2, char **argument_3)"
    )]
    #[case(
        "void f(struct s, struct s v, int[2], t w[]);",
        "void f(struct s argument_1, struct s v, int argument_3[2], t w[])"
    )]
    #[case("void f(int (*)(int, char), void (*g)(void));", "void f(int (*argument_1)(int, char), void (*g)(void))")]
    #[case("void (*f(int n))(char);", "void (*f(int n))(char)")]
    fn a_declaration_becomes_the_head_of_a_definition(#[case] header: &str, #[case] head: &str) {
        assert_eq!(Prototype::find(header, "f").unwrap().head(200), head);
    }

    #[rstest]
    fn only_a_declaration_counts(
        #[values("#define f(x) 1", "typedef int f(void);", "int f(int;", "int ff(void);")] header: &str,
    ) {
        assert_eq!(Prototype::find(header, "f"), None);
    }
}

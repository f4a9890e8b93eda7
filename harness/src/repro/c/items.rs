//! Splits a source into its directives, declarations and functions, and finds what each declares.

use itertools::Itertools;

/// These take parentheses where a declared name would.
const OPERATORS: [&str; 8] =
    ["__attribute__", "__declspec", "__asm__", "__typeof__", "_Alignas", "_Atomic", "_Static_assert", "void"];

/// With the comments before it, and the rest of its last line.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub tokens: Vec<String>,
    /// Macros, functions, variables, types, tags and enumerators.
    pub declares: Vec<String>,
    /// It stays even if nothing names it.
    pub is_root: bool,
}

/// They add up to `source`. A comment, a literal, a word and a newline are one each.
pub fn tokens(source: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), source);
    while let Some(first) = rest.chars().next() {
        let length = if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map(|end| end + 4)
        } else if rest.starts_with("//") {
            rest.find('\n')
        } else if rest.starts_with("\\\n") || rest.starts_with("->") {
            Some(2)
        } else if first == '"' || first == '\'' {
            let mut is_escaped = false;
            let closes = |c| {
                let closes = !is_escaped && (c == first || c == '\n');
                is_escaped = !is_escaped && c == '\\';
                closes
            };
            rest[1..].find(closes).map(|end| end + 2)
        } else if is_in_word(first) {
            rest.find(|c| !is_in_word(c))
        } else {
            Some(first.len_utf8())
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        tokens.push(token);
        rest = after;
    }
    tokens
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| is_in_word(c) && !c.is_ascii_digit())
}

pub fn is_code(token: &str) -> bool {
    !token.trim().is_empty() && !token.starts_with("/*") && !token.starts_with("//") && token != "\\\n"
}

pub fn is_macro_name(token: &str) -> bool {
    is_word(token) && !token.contains(|c: char| c.is_ascii_lowercase())
}

/// The identifiers in a piece of C.
pub fn words(source: &str) -> impl Iterator<Item = &str> {
    tokens(source).into_iter().filter(|token| is_word(token))
}

pub fn items(source: &str) -> Vec<Item> {
    let tokens = tokens(source);
    let (mut items, mut start) = (Vec::new(), 0);
    while start < tokens.len() {
        let mut end = start + length_of_item(&tokens[start..]);
        let rest_of_line = tokens[end..].iter().position(|token| *token == "\n" || is_code(token));
        if let Some(length) = rest_of_line.filter(|length| tokens[end + length] == "\n") {
            end += length + 1;
        }
        items.push(Item::new(&tokens[start..end]));
        start = end;
    }
    items
}

fn length_of_item(tokens: &[&str]) -> usize {
    let (mut code, mut depth, mut is_function, mut at) = (Vec::new(), 0, false, 0);
    while let Some(&token) = tokens.get(at) {
        at += 1;
        match token {
            "#" => {
                at += tokens[at..].iter().take_while(|token| **token != "\n").count();
                if code.is_empty() {
                    return at;
                }
                continue;
            }
            "{" if depth == 0 => {
                is_function = code.last() == Some(&")") && !code.contains(&"=");
                depth += 1;
            }
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            _ if !is_code(token) => continue,
            _ => {}
        }
        if depth > 0 {
            continue;
        }
        code.push(token);
        let is_macro_call = || {
            matches!(code[..], [name, ")"] if is_macro_name(name))
                && tokens[at..].iter().find(|token| **token == "\n" || is_code(token)) == Some(&"\n")
                && tokens[at..].iter().find(|token| is_code(token)) != Some(&"{")
        };
        if token == ";" || token == "}" && is_function || is_macro_call() {
            break;
        }
    }
    at
}

impl Item {
    fn new(tokens: &[&str]) -> Item {
        let mut item = Item { tokens: tokens.iter().map(|token| token.to_string()).collect(), ..Item::default() };
        item.declares = match item.code()[..] {
            ["#", "define", name, ..] => vec![name.to_owned()],
            ["#", ..] => Vec::new(),
            ref code => declared_by(code),
        };
        item
    }

    pub fn code(&self) -> Vec<&str> {
        self.tokens.iter().map(String::as_str).filter(|token| is_code(token)).collect()
    }

    /// Such as `include`.
    pub fn directive(&self) -> Option<&str> {
        let mut code = self.tokens.iter().filter(|token| is_code(token));
        code.next().filter(|first| *first == "#").and(code.next()).map(String::as_str)
    }

    /// What stands before its first brace or initialiser.
    pub fn head(&self) -> Vec<&str> {
        self.code().into_iter().take_while(|token| !matches!(*token, "{" | "=")).collect()
    }

    /// Whether it is no function or variable that the linker sees.
    pub fn is_private(&self) -> bool {
        let (head, code) = (self.head(), self.code());
        let is_type = matches!(head[..], ["struct" | "union" | "enum"] | ["struct" | "union" | "enum", _]);
        is_type && code.ends_with(&["}", ";"]) || head.iter().any(|token| matches!(*token, "static" | "typedef" | "#"))
    }

    /// Leaves the members of structures alone.
    pub fn rename(&mut self, old: &str, new: &str) {
        if self.directive() == Some("include") {
            return;
        }
        let places = self.tokens.iter().positions(|token| is_code(token)).collect_vec();
        let code = self.code();
        let back = |at: usize, distance: usize| at.checked_sub(distance).map_or("", |at| code[at]);
        let (mut in_structure, mut chosen) = (vec![false], Vec::new());
        for (at, token) in code.iter().enumerate() {
            match *token {
                "{" => in_structure.push([1, 2].iter().any(|by| matches!(back(at, *by), "struct" | "union"))),
                "}" => drop(in_structure.pop()),
                _ => {}
            }
            let is_member = matches!(back(at, 1), "." | "->")
                || in_structure.last() == Some(&true) && matches!(code.get(at + 1), Some(&(";" | "," | "[" | ")")));
            if *token == old && !is_member {
                chosen.push(places[at]);
            }
        }
        chosen.into_iter().for_each(|at| self.tokens[at] = new.to_owned());
        self.declares.iter_mut().filter(|name| *name == old).for_each(|name| *name = new.to_owned());
    }
}

fn declared_by(code: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    // For each open bracket, whether it holds enumerators.
    let mut open: Vec<bool> = Vec::new();
    let mut is_named = false;
    let at_or_none = |at: Option<usize>| at.and_then(|at| code.get(at)).copied().unwrap_or("");
    for (at, &token) in code.iter().enumerate() {
        let [second_last, last, next] = [at.checked_sub(2), at.checked_sub(1), Some(at + 1)].map(at_or_none);
        match token {
            "{" if open.is_empty() && last == ")" => break,
            "{" => open.push(last == "enum" || second_last == "enum"),
            "(" | "[" => open.push(false),
            "}" | ")" | "]" => drop(open.pop()),
            "," if open.is_empty() => is_named = false,
            _ if !is_word(token) || OPERATORS.contains(&token) => {}
            _ if open.last() == Some(&true) => names.extend(matches!(last, "{" | ",").then_some(token)),
            _ if matches!(last, "struct" | "union" | "enum") && next == "{" => names.push(token),
            _ if is_named => {}
            _ => {
                is_named = match (open.len(), next) {
                    (0, "(") => !is_macro_name(token) && code.get(at + 2) != Some(&"*"),
                    (0, "[" | "=" | "," | ";") => true,
                    (0, "__attribute__") => !last.is_empty() && !matches!(last, "static" | "extern"),
                    (1, ")" | "[" | "(") => matches!(last, "*" | "const" | "volatile") && code[..at].contains(&"*"),
                    _ => false,
                };
                names.extend(is_named.then_some(token));
            }
        }
    }
    names.into_iter().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("static int a = f(1, 2), *b[N];", "a b")]
    #[case("static int64_t (*source)(int times);", "source")]
    #[case("typedef struct tag { int member; enum { X = Y, Z } kind; } name;", "tag X Z name")]
    #[case("/* ; */ __attribute__((constructor)) static void f(char *p)\n{\n int local = '}'; }\n", "f")]
    #[case("#define F(x) \\\n x; /* } */\n", "F")]
    #[case("static const struct { int x; } table[] = {{1}, {2}};", "table")]
    #[case("FX_SOURCE(\"a.c\")\n", "")]
    fn an_item_ends_where_it_should_and_knows_its_names(#[case] source: &str, #[case] names: &str) {
        let items = items(&format!("{source}int next;"));
        assert_eq!((items[0].tokens.concat().as_str(), items[0].declares.join(" ").as_str()), (source, names));
    }

    #[test]
    fn members_keep_their_names() {
        let mut item = items("int f(void) { struct { int n; } s = {.n = n}; return s.n + n; }").remove(0);
        item.rename("n", "m");
        assert_eq!(item.tokens.concat(), "int f(void) { struct { int n; } s = {.n = m}; return s.n + m; }");
    }
}

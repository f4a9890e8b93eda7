//! Generics give long names, and several units of code generation give several files.

fn main() {
    let mut words: Vec<String> = std::env::args().collect();
    words.dedup();
    println!("{}", words.join(" "));
}

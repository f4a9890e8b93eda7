fn main() {
    println!("cargo::metadata=src={}", env!("CARGO_MANIFEST_DIR"));
}

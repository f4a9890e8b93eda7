//! What a target triple implies: its usual tools, and the packages that hold them.

use crate::embedded::HOST;

pub struct Processor {
    /// How Rust's triples for it begin.
    rust: &'static str,
    pub qemu: &'static str,
    /// True in the C preprocessor when a compiler builds for it.
    condition: &'static str,
    gnu_linux: &'static str,
    debian: &'static str,
}

const fn processor([rust, qemu, condition, gnu_linux, debian]: [&'static str; 5]) -> Processor {
    Processor { rust, qemu, condition, gnu_linux, debian }
}

const PROCESSORS: [Processor; 8] = [
    processor(["x86_64-", "x86_64", "__x86_64__", "x86_64-linux-gnu", "amd64"]),
    processor(["i686-", "i386", "__i386__", "i686-linux-gnu", "i386"]),
    processor(["aarch64-", "aarch64", "__aarch64__", "aarch64-linux-gnu", "arm64"]),
    processor(["armv7-", "arm", "__arm__", "arm-linux-gnueabihf", "armhf"]),
    processor(["s390x-", "s390x", "__s390x__", "s390x-linux-gnu", "s390x"]),
    processor(["powerpc64le-", "ppc64le", "__powerpc64__", "powerpc64le-linux-gnu", "ppc64el"]),
    processor(["powerpc64-", "ppc64", "__powerpc64__", "powerpc64-linux-gnu", "ppc64"]),
    processor(["riscv64", "riscv64", "__riscv", "riscv64-linux-gnu", "riscv64"]),
];

/// A part of a triple, and what is then true in the C preprocessor.
const SYSTEMS: [(&str, &str); 7] = [
    ("linux", "__linux__"),
    ("musl", "!__GLIBC__"),
    ("windows", "_WIN32"),
    ("apple", "__APPLE__"),
    ("aix", "_AIX"),
    ("freebsd", "__FreeBSD__"),
    ("zos", "__MVS__"),
];

#[derive(Clone, Copy)]
pub struct Target<'a>(pub &'a str);

pub struct CrossCompiler {
    pub program: String,
    pub debian_packages: String,
}

impl Target<'_> {
    pub fn is_host(self) -> bool {
        self.0 == HOST
    }

    /// Rust's name for what a compiler calls `machine`, unless that is this machine.
    pub fn foreign_triple(machine: &str) -> Option<String> {
        let (theirs, host) = (Target(machine), Target(HOST));
        let architecture = match theirs.architecture() {
            "arm64" => "aarch64",
            "arm" => "armv7",
            "amd64" => "x86_64",
            "i386" | "i586" => "i686",
            "riscv64" => "riscv64gc",
            other => other,
        };
        if theirs.has("mingw") || theirs.has("windows") {
            Some(format!("{architecture}-pc-windows-gnu"))
        } else if theirs.has("wasi") {
            Some(format!("{architecture}-wasip1"))
        } else {
            let (_, library) = machine.split_once("-linux-")?;
            (architecture != host.architecture() || !host.has("linux"))
                .then(|| format!("{architecture}-unknown-linux-{library}"))
        }
    }

    pub fn has(self, part: &str) -> bool {
        self.0.split('-').skip(1).any(|own| own.starts_with(part))
    }

    pub fn architecture(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    pub fn has_host_architecture(self) -> bool {
        self.architecture() == Target(HOST).architecture()
    }

    pub fn processor(self) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|processor| self.0.starts_with(processor.rust))
    }

    /// Conditions of the C preprocessor that tell a compiler for this target from one for another.
    pub fn conditions(self) -> impl Iterator<Item = &'static str> {
        let systems = SYSTEMS.iter().filter(move |(part, _)| self.has(part)).map(|(_, condition)| *condition);
        systems.chain(self.processor().map(|processor| processor.condition))
    }

    pub fn usual_compiler(self) -> Option<CrossCompiler> {
        let Processor { gnu_linux, debian, .. } = self.processor().filter(|_| !self.is_host())?;
        let architecture = self.architecture();
        let (program, packages) = if self.has("windows") && self.0.ends_with("-gnu") {
            (format!("{architecture}-w64-mingw32-gcc"), format!("gcc-mingw-w64-{architecture}"))
        } else if self.has("musl") && self.has_host_architecture() {
            ("musl-gcc".to_owned(), "musl-tools".to_owned())
        } else if self.has("linux") && self.has("gnu") {
            (format!("{gnu_linux}-gcc"), format!("gcc-{gnu_linux} libc6-dev-{debian}-cross"))
        } else {
            return None;
        };
        Some(CrossCompiler { program, debian_packages: packages.replace('_', "-") })
    }
}

/// What fixtures need from the system, and so does a static library written in Rust.
pub fn system_libraries(target: &str) -> &'static str {
    if Target(target).has("windows") {
        "-pthread -lws2_32 -luserenv -lntdll -lbcrypt -ldbghelp"
    } else if Target(target).has("wasi") {
        "-lwasi-emulated-process-clocks -lwasi-emulated-getpid -lwasi-emulated-signal -lwasi-emulated-mman"
    } else {
        "-pthread -lm -ldl"
    }
}

//! What a library file is and which symbols it defines.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;
use object::read::archive::ArchiveFile;
use object::read::elf::{ElfFile, FileHeader};
use object::read::macho::{FatArch, LoadCommandVariant, MachOFatFile32, MachOFatFile64};
use object::{
    Architecture, BinaryFormat, FileKind, LittleEndian, NameOrOrdinal, Object, ObjectKind, ObjectSection, ObjectSymbol,
    ReadCache, ReadRef, SectionKind, SymbolKind,
};

use super::parts::is_linker_script;
use super::target::Target;
use crate::embedded::HOST;

const LLVM_BITCODE: &[u8] = b"BC\xC0\xDE";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    Shared,
    #[default]
    Archive,
    Object,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Machine {
    architecture: Architecture,
    format: BinaryFormat,
}

#[derive(Debug, Default)]
pub struct Library {
    /// Absolute, with links resolved.
    pub path: PathBuf,
    pub form: Form,
    /// Unknown for an archive of compiler bitcode.
    pub machine: Option<Machine>,
    pub defined: HashSet<String>,
    /// What it expects other files to define.
    pub imported: HashSet<String>,
    /// Functions of a shared library that it does not export, where its symbol table shows them.
    pub hidden: HashSet<String>,
    /// Compiled for link-time optimisation, so that only the compiler's own tools can list its symbols.
    pub is_bitcode: bool,
    /// What programs ask the loader for: a soname, a DLL's export name, or an install name.
    pub own_name: Option<String>,
    /// The shared libraries that it asks the loader for.
    pub needed: Vec<String>,
}

/// Whether the file holds compiled code, as a manifest does not.
pub fn is_library(path: &Path) -> bool {
    is_linker_script(path) || File::open(path).is_ok_and(|file| FileKind::parse(&ReadCache::new(file)).is_ok())
}

impl Library {
    pub fn read(named: &Path) -> Result<Library> {
        Library::read_for(named, Target(HOST))
    }

    /// The target chooses among the parts of a universal file.
    pub fn read_for(named: &Path, target: Target) -> Result<Library> {
        let path = fs::canonicalize(named)?;
        ensure!(path.is_file(), "it is not a file");
        let whole = ReadCache::new(File::open(&path)?);
        let (offset, size) = match FileKind::parse(&whole) {
            Ok(FileKind::MachOFat32) => slice_for(MachOFatFile32::parse(&whole)?.arches(), target)?,
            Ok(FileKind::MachOFat64) => slice_for(MachOFatFile64::parse(&whole)?.arches(), target)?,
            _ => (0, fs::metadata(&path)?.len()),
        };
        let (data, mut library) = (whole.range(offset, size), Library { path, ..Library::default() });
        if let Ok(archive) = ArchiveFile::parse(data) {
            library.absorb_archive(&archive, data).context("the archive is damaged")?;
        } else if data.read_bytes_at(0, 4) == Ok(LLVM_BITCODE) {
            (library.form, library.is_bitcode) = (Form::Object, true);
        } else {
            let Ok(file) = object::File::parse(data) else { bail!("it is not a shared library or a static archive") };
            library.form = match file.kind() {
                ObjectKind::Dynamic => Form::Shared,
                ObjectKind::Relocatable => Form::Object,
                _ => bail!("it is a program, not a library"),
            };
            library.absorb(&file).context("its symbol table is damaged")?;
        }
        Ok(library)
    }

    /// Whether it is static code that needs the C++ runtime.
    pub fn needs_cxx(&self) -> bool {
        let runtime = ["__gxx_personality", "_Zn", "_Zd", "_ZNSt", "_ZSt", "__cxa_guard"];
        self.form != Form::Shared && self.imported.iter().any(|name| runtime.iter().any(|own| name.starts_with(own)))
    }

    /// Whether it can ask the loader for a function of `other` by name, as a wrapper asks for the next definition.
    pub fn may_look_up(&self, other: &Library) -> bool {
        const NAME_LENGTHS: std::ops::Range<usize> = 6..100;
        let names_one = |text: &[u8]| {
            let mut endings = NAME_LENGTHS.filter_map(|length| text.get(text.len().checked_sub(length)?..));
            endings.any(|name| name.to_str().is_ok_and(|name| other.defined.contains(name)))
        };
        let holds_a_name = || -> Result<bool> {
            let data = fs::read(&self.path)?;
            let constants = [SectionKind::ReadOnlyData, SectionKind::ReadOnlyString, SectionKind::Data];
            let file = object::File::parse(&*data)?;
            let sections = file.sections().filter(|section| constants.contains(&section.kind()));
            Ok(sections.flat_map(|section| section.data()).flat_map(|data| data.split_str("\0")).any(names_one))
        };
        other.form == Form::Shared && self.imported.contains("dlsym") && holds_a_name().unwrap_or(true)
    }

    fn absorb_archive<'a, R: ReadRef<'a>>(&mut self, archive: &ArchiveFile<'a, R>, data: R) -> Result<()> {
        let mut all_read = true;
        for member in archive.members() {
            let member = member?;
            let thin = member.is_thin().then(|| member.decoded_name().map(|name| self.path.with_file_name(&*name)));
            let outside = thin.transpose()?.map(|path| fs::read(&path).with_context(|| path.display().to_string()));
            let outside = outside.transpose()?;
            let bytes = outside.as_deref().map_or_else(|| member.data(data), Ok)?;
            self.is_bitcode |= bytes.starts_with(LLVM_BITCODE);
            match object::File::parse(bytes) {
                Ok(file) => self.absorb(&file)?,
                Err(_) => all_read = false,
            }
        }
        // The index also speaks for members of other kinds, such as the short ones of an import library.
        if !all_read {
            for symbol in archive.symbols()?.into_iter().flatten() {
                self.defined.insert(self.c_name(symbol?.name()));
            }
        }
        Ok(())
    }

    fn absorb<'data, R: ReadRef<'data>>(&mut self, file: &object::File<'data, R>) -> Result<()> {
        // A DLL and the objects that go with it are the same machine.
        let format = if file.format() == BinaryFormat::Pe { BinaryFormat::Coff } else { file.format() };
        self.machine = Some(Machine { architecture: file.architecture(), format });
        if self.form == Form::Shared {
            return self.absorb_shared(file);
        }
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let name = self.c_name(symbol.name_bytes()?);
            self.is_bitcode |= name == "__gnu_lto_slim";
            if symbol.is_undefined() { &mut self.imported } else { &mut self.defined }.insert(name);
        }
        Ok(())
    }

    fn absorb_shared<'data, R: ReadRef<'data>>(&mut self, file: &object::File<'data, R>) -> Result<()> {
        self.own_name = own_name(file)?.map(|name| String::from_utf8_lossy(name).into_owned());
        self.needed = needed_libraries(file)?;
        for export in file.exports()? {
            if let NameOrOrdinal::Name(name) = export?.name() {
                self.defined.insert(self.c_name(name));
            }
        }
        for import in file.imports()? {
            if let NameOrOrdinal::Name(name) = import?.name() {
                self.imported.insert(self.c_name(name));
            }
        }
        for symbol in file.symbols().filter(|symbol| symbol.is_local() && symbol.kind() == SymbolKind::Text) {
            self.hidden.insert(self.c_name(symbol.name_bytes()?));
        }
        Ok(())
    }

    /// Takes in what `nm -P -g` printed.
    pub fn absorb_listing(&mut self, listing: &str) {
        for (name, kind) in listing.lines().filter_map(|line| line.split_whitespace().next_tuple()) {
            let name = self.c_name(name.as_bytes());
            if ["U", "w", "v"].contains(&kind) { &mut self.imported } else { &mut self.defined }.insert(name);
        }
    }

    fn c_name(&self, symbol: &[u8]) -> String {
        let is_prefixed = self.machine.is_some_and(|machine| match machine.format {
            BinaryFormat::Coff => machine.architecture == Architecture::I386 && self.form != Form::Shared,
            format => format == BinaryFormat::MachO,
        });
        String::from_utf8_lossy(if is_prefixed { symbol.strip_prefix(b"_").unwrap_or(symbol) } else { symbol }).into()
    }
}

fn slice_for<Slice: FatArch>(slices: &[Slice], target: Target) -> Result<(u64, u64)> {
    let name = |slice: &Slice| format!("{:?}", slice.architecture()).to_lowercase();
    let slice = slices.iter().find(|slice| name(slice) == target.architecture());
    let held = slices.iter().map(name).join(" and ");
    Ok(slice.with_context(|| format!("it holds {held}, not {}", target.architecture()))?.file_range())
}

/// The global symbols that a linked program defines.
pub fn defined_by_program(program: &Path) -> Result<HashSet<String>> {
    let data = fs::read(program)?;
    let file = object::File::parse(&*data)?;
    let symbols = file.symbols().chain(file.dynamic_symbols()).filter(|symbol| !symbol.is_undefined());
    let prefix = if file.format() == BinaryFormat::MachO { "_" } else { "" };
    Ok(symbols.filter_map(|symbol| symbol.name().ok()?.strip_prefix(prefix).map(str::to_owned)).collect())
}

fn own_name<'data, R: ReadRef<'data>>(file: &object::File<'data, R>) -> Result<Option<&'data [u8]>> {
    let exports = match file {
        object::File::Elf32(library) => return soname(library),
        object::File::Elf64(library) => return soname(library),
        object::File::Pe32(dll) => dll.export_table()?,
        object::File::Pe64(dll) => dll.export_table()?,
        object::File::MachO64(dylib) => {
            for command in dylib.macho_load_commands()? {
                let command = command?;
                if let LoadCommandVariant::IdDylib(id) = command.variant()? {
                    return Ok(Some(command.string(dylib.endian(), id.dylib.name)?));
                }
            }
            None
        }
        _ => None,
    };
    Ok(exports.map(|table| table.name_from_pointer(table.directory().name.get(LittleEndian))).transpose()?)
}

fn soname<'data, Elf: FileHeader, R: ReadRef<'data>>(file: &ElfFile<'data, Elf, R>) -> Result<Option<&'data [u8]>> {
    let table = file.elf_dynamic_table()?;
    Ok(table.iter().find(|entry| entry.tag == object::elf::DT_SONAME).map(|entry| table.string(entry)).transpose()?)
}

fn needed_libraries<'data, R: ReadRef<'data>>(file: &object::File<'data, R>) -> Result<Vec<String>> {
    file.import_libraries()?.map(|dll| Ok(String::from_utf8_lossy(dll?.name()).into_owned())).collect()
}

pub fn dlls_imported_by(program: &Path) -> Result<Vec<String>> {
    needed_libraries(&object::File::parse(&ReadCache::new(File::open(program)?))?)
}

impl std::fmt::Display for Machine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:?} ({:?})", self.architecture, self.format)
    }
}

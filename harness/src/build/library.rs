//! What a library file is and which symbols it defines.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use object::read::archive::ArchiveFile;
use object::read::elf::{ElfFile, FileHeader};
use object::read::macho::LoadCommandVariant;
use object::{
    Architecture, BinaryFormat, LittleEndian, NameOrOrdinal, Object, ObjectKind, ObjectSymbol, ReadCache, ReadRef,
};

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
    /// Static code that needs the C++ runtime.
    pub needs_cxx: bool,
    /// The files that a thin archive refers to.
    pub members: Vec<PathBuf>,
    /// What programs ask the loader for, on Windows and macOS: a DLL's export name, or an install name.
    pub own_name: Option<String>,
    pub imported_dlls: Vec<String>,
}

/// Whether the file holds compiled code, as a manifest does not.
pub fn is_library(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| object::FileKind::parse(&ReadCache::new(file)).is_ok())
}

impl Library {
    pub fn read(named: &Path) -> Result<Library> {
        let path = fs::canonicalize(named)?;
        ensure!(path.is_file(), "it is not a file");
        let data = ReadCache::new(File::open(&path)?);
        let mut library = Library { path, ..Library::default() };
        if let Ok(archive) = ArchiveFile::parse(&data) {
            library.absorb_archive(&archive, &data).context("the archive is damaged")?;
            return Ok(library);
        }
        let Ok(file) = object::File::parse(&data) else { bail!("it is not a shared library or a static archive") };
        library.form = match file.kind() {
            ObjectKind::Dynamic => Form::Shared,
            ObjectKind::Relocatable => Form::Object,
            _ => bail!("it is a program, not a library"),
        };
        library.absorb(&file).context("its symbol table is damaged")?;
        Ok(library)
    }

    fn absorb_archive<'a>(
        &mut self,
        archive: &ArchiveFile<'a, &'a ReadCache<File>>,
        data: &'a ReadCache<File>,
    ) -> Result<()> {
        let mut all_read = true;
        for member in archive.members() {
            let member = member?;
            if member.is_thin() {
                self.members.push(self.path.with_file_name(&*member.decoded_name()?));
            }
            match object::File::parse(member.data(data)?) {
                Ok(file) => self.absorb(&file)?,
                Err(_) => all_read = false,
            }
        }
        // Members compiled for link-time optimisation show their symbols only in the index.
        if !all_read || self.defined.contains("__gnu_lto_slim") {
            for symbol in archive.symbols()?.into_iter().flatten() {
                self.define(symbol?.name());
            }
        }
        Ok(())
    }

    fn absorb<'data, R: ReadRef<'data>>(&mut self, file: &object::File<'data, R>) -> Result<()> {
        // A DLL and the objects that go with it are the same machine.
        let format = if file.format() == BinaryFormat::Pe { BinaryFormat::Coff } else { file.format() };
        self.machine = Some(Machine { architecture: file.architecture(), format });
        if self.form == Form::Shared {
            self.own_name = own_name(file)?.map(|name| String::from_utf8_lossy(name).into_owned());
            self.imported_dlls = imported_dlls(file)?;
            for export in file.exports()? {
                if let NameOrOrdinal::Name(name) = export?.name() {
                    self.define(name);
                }
            }
            return Ok(());
        }
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let name = symbol.name_bytes()?;
            if symbol.is_undefined() {
                self.needs_cxx |= [&b"__gxx_personality"[..], b"_Zn", b"_Zd", b"_ZNSt", b"_ZSt", b"__cxa_guard"]
                    .iter()
                    .any(|runtime| name.starts_with(runtime) || name.get(1..).is_some_and(|n| n.starts_with(runtime)));
            } else {
                self.define(name);
            }
        }
        Ok(())
    }

    fn define(&mut self, symbol: &[u8]) {
        let is_prefixed = self.machine.is_some_and(|machine| match machine.format {
            BinaryFormat::Coff => machine.architecture == Architecture::I386 && self.form != Form::Shared,
            format => format == BinaryFormat::MachO,
        });
        let name = if is_prefixed { symbol.strip_prefix(b"_").unwrap_or(symbol) } else { symbol };
        // Large libraries hold tens of thousands of C++ symbols, and none can be a C API's.
        if !name.starts_with(b"_Z") {
            self.defined.insert(String::from_utf8_lossy(name).into_owned());
        }
    }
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

fn imported_dlls<'data, R: ReadRef<'data>>(file: &object::File<'data, R>) -> Result<Vec<String>> {
    if file.format() != BinaryFormat::Pe {
        return Ok(Vec::new());
    }
    file.import_libraries()?.map(|dll| Ok(String::from_utf8_lossy(dll?.name()).into_owned())).collect()
}

pub fn dlls_imported_by(program: &Path) -> Result<Vec<String>> {
    imported_dlls(&object::File::parse(&ReadCache::new(File::open(program)?))?)
}

impl std::fmt::Display for Machine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:?} ({:?})", self.architecture, self.format)
    }
}

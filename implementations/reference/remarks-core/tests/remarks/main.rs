//! The parser core through its public interface.

mod bitstream;
mod bitstream_writer;
mod compilers;
mod external_files;
mod libyaml;
mod model;
mod properties;
mod twins;
mod yaml;
mod yaml_errors;
mod yaml_writer;

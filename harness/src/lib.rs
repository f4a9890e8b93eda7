//! Conformance suite and harness for profiling and timing C APIs.

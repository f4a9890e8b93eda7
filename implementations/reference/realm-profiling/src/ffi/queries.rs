//! Queries of the machine. A query is the list of resources that still match.

use std::ffi::{c_int, c_void};
use std::ops::RangeInclusive;

use super::lifecycle::{Handle, running};
use super::{Out, SUCCESS, export};
use crate::runtime::machine::{self, Resource};
use crate::status::{Error, require};

pub struct Query(Vec<Resource>);

type Callback = unsafe extern "system" fn(u64, *mut c_void) -> c_int;

/// What tells processor queries from memory queries.
struct Family {
    all: &'static [Resource],
    kinds: RangeInclusive<u32>,
    bad_query: Error,
    bad_kind: Error,
    bad_callback: Error,
}

const PROCESSORS: Family = Family {
    all: &machine::PROCESSORS,
    kinds: machine::PROCESSOR_KINDS,
    bad_query: Error::ProcessorQuery,
    bad_kind: Error::ProcessorKind,
    bad_callback: Error::ProcessorCallback,
};

const MEMORIES: Family = Family {
    all: &machine::MEMORIES,
    kinds: machine::MEMORY_KINDS,
    bad_query: Error::MemoryQuery,
    bad_kind: Error::MemoryKind,
    bad_callback: Error::MemoryCallback,
};

impl Family {
    fn create(&self, handle: Handle, out: Out<Box<Query>>) -> c_int {
        export(|| {
            let out = out.ok_or(self.bad_query)?;
            running(handle)?;
            out.write(Box::new(Query(self.all.to_vec())));
            Ok(())
        })
    }

    fn restrict_to_kind(&self, query: Option<&mut Query>, kind: u32) -> c_int {
        export(|| {
            let query = query.ok_or(self.bad_query)?;
            require(self.kinds.contains(&kind), self.bad_kind)?;
            query.0.retain(|resource| resource.kind == kind);
            Ok(())
        })
    }

    fn iterate(&self, query: Option<&Query>, visit: Option<impl Fn(u64) -> c_int>, limit: usize) -> c_int {
        let Some(query) = query else { return self.bad_query as c_int };
        let Some(visit) = visit else { return self.bad_callback as c_int };
        let mut statuses = query.0.iter().take(limit).map(|resource| visit(resource.handle));
        statuses.find(|status| *status != SUCCESS).unwrap_or(SUCCESS)
    }

    fn destroy(&self, query: Option<Box<Query>>) -> c_int {
        export(|| query.map(drop).ok_or(self.bad_query))
    }
}

macro_rules! export_family {
    ($family:ident, $create:ident, $restrict_to_kind:ident, $iterate:ident, $destroy:ident) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn $create(handle: Handle, query: Out<Box<Query>>) -> c_int {
            $family.create(handle, query)
        }

        #[unsafe(no_mangle)]
        pub extern "C" fn $restrict_to_kind(query: Option<&mut Query>, kind: u32) -> c_int {
            $family.restrict_to_kind(query, kind)
        }

        /// # Safety
        /// `callback` must accept `user_data`.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $iterate(
            query: Option<&Query>,
            callback: Option<Callback>,
            user_data: *mut c_void,
            max_queries: usize,
        ) -> c_int {
            // SAFETY: the caller vouches for the callback.
            let visit = callback.map(|callback| move |handle| unsafe { callback(handle, user_data) });
            $family.iterate(query, visit, max_queries)
        }

        #[unsafe(no_mangle)]
        pub extern "C" fn $destroy(query: Option<Box<Query>>) -> c_int {
            $family.destroy(query)
        }
    };
}

export_family!(
    PROCESSORS,
    realm_processor_query_create,
    realm_processor_query_restrict_to_kind,
    realm_processor_query_iter,
    realm_processor_query_destroy
);
export_family!(
    MEMORIES,
    realm_memory_query_create,
    realm_memory_query_restrict_to_kind,
    realm_memory_query_iter,
    realm_memory_query_destroy
);

#[unsafe(no_mangle)]
pub extern "C" fn realm_memory_query_restrict_by_capacity(query: Option<&mut Query>, min_bytes: usize) -> c_int {
    export(|| {
        query.ok_or(Error::MemoryQuery)?.0.retain(|memory| memory.capacity >= min_bytes as u64);
        Ok(())
    })
}

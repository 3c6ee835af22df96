//! The limit on open files, of which every socket is one.

/// Takes all that the system allows. Many start a process at 1,024, a small share of its sockets.
pub(crate) fn raise_limit() {
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }
}

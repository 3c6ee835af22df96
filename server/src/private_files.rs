//! Files and folders that only the server's own user may read.
//!
//! On Windows the usual data folder is private already, and what is made in it inherits that.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::Path;

/// Makes a folder and any that lead to it. One that exists is left as it is.
pub(crate) fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Opens a file for writing, and makes it if it is missing.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true).truncate(false).open(path)
}

/// Takes all rights to a file or folder from other users, if it exists. A volume that another user
/// owns, or that has no permissions, cannot be changed and is still usable.
pub(crate) fn restrict(path: &Path) -> io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_variables))]
    let permissions = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        found => found?.permissions(),
    };
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let private = fs::Permissions::from_mode(permissions.mode() & !0o077);
        if private != permissions
            && let Err(error) = fs::set_permissions(path, private)
        {
            tracing::warn!("other users of this machine can read {}: {error}", path.display());
        }
    }
    Ok(())
}

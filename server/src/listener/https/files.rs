//! The account's key and the certificate, in `https` in the data folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::pki_types::pem::PemObject;
use tempfile::NamedTempFile;

use super::certificate::{Certificate, new_key};
use crate::{HttpsConfig, StartError, private_files};

/// Each authority has a folder, so that a certificate from a trial one is not served for good.
pub(super) struct Files {
    folder: PathBuf,
    pub(super) certificate: PathBuf,
}

impl Files {
    /// Fails if nothing can be stored: authorities give only a few certificates a week, so a server
    /// that asked at every start would soon have none.
    pub(super) fn open(data_dir: &Path, settings: &HttpsConfig) -> Result<Self, StartError> {
        let root = data_dir.join("https");
        let folder = root.join(&blake3::hash(settings.acme_directory.as_bytes()).to_hex()[..16]);
        private_files::create_folder(&folder)
            .and_then(|()| private_files::restrict(&root))
            .and_then(|()| NamedTempFile::new_in(&folder))
            .map_err(|cause| StartError::DataDir { path: root, cause })?;
        Ok(Self { certificate: folder.join(format!("{}.pem", settings.domain())), folder })
    }

    /// One that cannot be read counts as none, and is replaced.
    pub(super) fn certificate(&self) -> Option<Certificate> {
        let stored = match fs::read(&self.certificate) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
            read => read.map_err(Into::into).and_then(|pem| Certificate::parse(&pem)),
        };
        let path = self.certificate.display();
        stored.inspect_err(|error| tracing::warn!("{path} is of no use: {error:#}")).ok()
    }

    /// The key of the account with the authority, which is made on first use.
    pub(super) fn account_key(&self) -> Result<PrivatePkcs8KeyDer<'static>> {
        let path = self.folder.join("account.key");
        let load = || {
            if !path.try_exists()? {
                self.write(&path, &new_key()?.serialize_pem())?;
            }
            anyhow::Ok(PrivatePkcs8KeyDer::from_pem_file(&path)?)
        };
        load().with_context(|| format!("cannot use {}; delete it for a new one", path.display()))
    }

    /// Replaces a file whole or not at all. Only this user may read it.
    pub(super) fn write(&self, path: &Path, pem: &str) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(pem.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    }
}

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::figures::Figures;
use crate::log::Hash;

/// The deals that have been worked out, so that a new evening costs only its own. It changes no figure, and holds no name.
#[derive(Debug, Default)]
pub struct Memory {
    folder: Option<PathBuf>,
    known: Mutex<HashMap<Hash, Arc<Figures>>>,
}

impl Memory {
    /// One that also keeps them in a folder, which may be deleted at any time. A file that cannot be written or read only costs time.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Memory {
        Memory { folder: Some(folder.into()), ..Memory::default() }
    }

    fn known(&self) -> MutexGuard<'_, HashMap<Hash, Arc<Figures>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn recall(&self, key: Hash) -> Option<Arc<Figures>> {
        if let Some(known) = self.known().get(&key) {
            return Some(known.clone());
        }
        let bytes = fs::read(self.folder.as_ref()?.join(key.to_string())).ok()?;
        let (_, data) =
            bytes.split_first_chunk().filter(|(check, data)| key.keying(data).0 == **check)?;
        let figures = Arc::<Figures>::new(rmp_serde::from_slice(data).ok()?);
        self.known().insert(key, figures.clone());
        Some(figures)
    }

    pub(super) fn keep(&self, key: Hash, figures: Figures) -> Arc<Figures> {
        if let Some(folder) = &self.folder {
            let data = rmp_serde::to_vec(&figures).expect("memory takes every write");
            let file = [&key.keying(&data).0[..], &data].concat();
            let _ = fs::create_dir_all(folder)
                .and_then(|()| fs::write(folder.join(key.to_string()), file));
        }
        self.known().entry(key).or_insert(Arc::new(figures)).clone()
    }
}

//! What differs between the systems when files are kept private, synced, renamed and removed.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

/// Lets only this user and the system into a new file or folder, before anything is written to it.
/// On Unix the mode that it was made with has done that.
#[cfg(not(windows))]
pub(crate) fn keep_private(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(windows)]
pub(crate) fn keep_private(path: &Path) -> io::Result<()> {
    use windows_permissions::constants::{SeObjectType, SecurityInformation};
    use windows_permissions::{LocalBox, SecurityDescriptor, utilities, wrappers};

    const NOT_SUPPORTED: [i32; 2] = [1, 50];
    // It inherits nothing, and what is made in a folder inherits this.
    let (user, heirs) =
        (utilities::current_process_sid()?, if path.is_dir() { "OICI" } else { "" });
    let rights: LocalBox<SecurityDescriptor> =
        format!("D:P(A;{heirs};FA;;;{user})(A;{heirs};FA;;;SY)").parse()?;
    let parts = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    // Windows takes a long path only in the form that `canonicalize` gives.
    let (path, kind) = (path.canonicalize()?, SeObjectType::SE_FILE_OBJECT);
    match wrappers::SetNamedSecurityInfo(&path, kind, parts, None, None, rights.dacl(), None) {
        // A memory stick has no owners, on any system.
        Err(error) if error.raw_os_error().is_some_and(|code| NOT_SUPPORTED.contains(&code)) => {
            Ok(())
        }
        outcome => outcome,
    }
}

/// Windows refuses to rename or remove what is open elsewhere, as it is for a moment in a virus
/// scanner or in sled's own threads. So there the work is tried for five seconds.
pub(crate) fn patiently<T>(mut work: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    /// Access denied, a sharing violation, and a folder whose files are still being removed.
    const IN_USE: [i32; 3] = [5, 32, 145];
    let waits = if cfg!(windows) { 250 } else { 0 };
    for _ in 0..waits {
        match work() {
            Err(error) if error.raw_os_error().is_some_and(|code| IN_USE.contains(&code)) => {
                std::thread::sleep(Duration::from_millis(20));
            }
            outcome => return outcome,
        }
    }
    work()
}

/// Syncs a draft and gives it its name, so that a crash leaves the old file or the new one.
pub(crate) fn put_in_place(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    sync_all(draft.as_file())?;
    let mut draft = Some(draft.into_temp_path());
    patiently(|| {
        draft.take().expect("a failure gives it back").persist(path).map_err(|failure| {
            draft = Some(failure.path);
            failure.error
        })
    })?;
    sync_folder(path.parent().unwrap_or(Path::new("")))
}

pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows has no documented way to sync a folder. NTFS logs names by itself.
    if cfg!(unix) { sync_all(&File::open(folder.join("."))?) } else { Ok(()) }
}

pub(crate) fn sync_all(file: &File) -> io::Result<()> {
    or_plain_sync(file.sync_all(), file)
}

pub(crate) fn sync_data(file: &File) -> io::Result<()> {
    or_plain_sync(file.sync_data(), file)
}

/// Whether only [`sync_all`] and [`sync_data`] can sync this file, and the standard library cannot.
pub(super) fn refuses_full_sync(path: &Path) -> bool {
    cfg!(target_vendor = "apple")
        && File::open(path).is_ok_and(|file| file.sync_all().is_err_and(|it| is_refusal(&it)))
}

/// On macOS the standard library asks for `F_FULLFSYNC`, which a network share refuses. A sync that
/// has failed in earnest must never be tried again, since the system may have dropped the pages.
#[cfg(target_vendor = "apple")]
fn or_plain_sync(full: io::Result<()>, file: &File) -> io::Result<()> {
    match full {
        Err(error) if is_refusal(&error) => Ok(rustix::fs::fsync(file)?),
        full => full,
    }
}

#[cfg(not(target_vendor = "apple"))]
fn or_plain_sync(full: io::Result<()>, _: &File) -> io::Result<()> {
    full
}

fn is_refusal(error: &io::Error) -> bool {
    /// EINVAL, ENOTTY, ENOTSUP and EOPNOTSUPP, as macOS numbers them.
    const REFUSALS: [i32; 4] = [22, 25, 45, 102];
    error.raw_os_error().is_some_and(|code| REFUSALS.contains(&code))
}

//! The calls that the standard library has no safe form of.
#![expect(unsafe_code, reason = "these are calls into Windows")]

use std::{
    fs::File,
    io,
    os::windows::{
        ffi::OsStrExt,
        io::{AsHandle, AsRawHandle, FromRawHandle},
    },
    path::Path,
    ptr,
};

use windows_sys::{
    Win32::{
        Foundation::{GENERIC_WRITE, HANDLE_FLAG_INHERIT, INVALID_HANDLE_VALUE, LocalFree, SetHandleInformation},
        Security::{
            Authorization::{ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1},
            SECURITY_ATTRIBUTES,
        },
        Storage::FileSystem::{
            CREATE_NEW, CreateDirectoryW, CreateFileW, FILE_ATTRIBUTE_NORMAL, FILE_SHARE_DELETE, FILE_SHARE_READ,
        },
        System::IO::CancelIoEx,
    },
    core::{BOOL, w},
};

fn checked(result: BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Decides whether the programs that this process starts get the handle.
pub fn set_inheritable(handle: &impl AsHandle, inheritable: bool) -> io::Result<()> {
    let flags = if inheritable { HANDLE_FLAG_INHERIT } else { 0 };
    // SAFETY: the handle is open while it is borrowed.
    checked(unsafe { SetHandleInformation(handle.as_handle().as_raw_handle(), HANDLE_FLAG_INHERIT, flags) })
}

/// Makes any thread's read of the handle fail.
pub fn cancel_reads(handle: &impl AsHandle) -> io::Result<()> {
    // SAFETY: the handle is open while it is borrowed, and no particular operation is named.
    checked(unsafe { CancelIoEx(handle.as_handle().as_raw_handle(), ptr::null()) })
}

/// While the file is open, others may read or remove it, and may not write it.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    let (path, private) = (wide(path)?, Private::new()?);
    let sharing = FILE_SHARE_READ | FILE_SHARE_DELETE;
    // SAFETY: the path ends in a NUL, and it and the attributes outlive the call.
    let handle = unsafe {
        let attributes = &raw const private.0;
        CreateFileW(
            path.as_ptr(),
            GENERIC_WRITE,
            sharing,
            attributes,
            CREATE_NEW,
            FILE_ATTRIBUTE_NORMAL,
            ptr::null_mut(),
        )
    };
    if handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is new and valid, and nothing else owns it.
    Ok(unsafe { File::from_raw_handle(handle) })
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let (path, private) = (wide(path)?, Private::new()?);
    // SAFETY: the path ends in a NUL, and it and the attributes outlive the call.
    checked(unsafe { CreateDirectoryW(path.as_ptr(), &raw const private.0) })
}

/// The path as Windows takes it, in the form that has no limit on its length.
fn wide(path: &Path) -> io::Result<Vec<u16>> {
    let path = std::path::absolute(path)?;
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
    Ok(folder.canonicalize()?.join(name).as_os_str().encode_wide().chain([0]).collect())
}

/// Full access for the owner, the system and administrators, and nothing inherited from the folder above.
struct Private(SECURITY_ATTRIBUTES);

impl Private {
    fn new() -> io::Result<Self> {
        let rules = w!("D:P(A;OICI;FA;;;OW)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)");
        let mut descriptor = ptr::null_mut();
        // SAFETY: the rules are a constant that ends in a NUL, and the size is optional.
        checked(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                rules,
                SDDL_REVISION_1,
                &raw mut descriptor,
                ptr::null_mut(),
            )
        })?;
        let length = u32::try_from(size_of::<SECURITY_ATTRIBUTES>()).map_err(io::Error::other)?;
        Ok(Self(SECURITY_ATTRIBUTES { nLength: length, lpSecurityDescriptor: descriptor, bInheritHandle: 0 }))
    }
}

impl Drop for Private {
    fn drop(&mut self) {
        // SAFETY: Windows allocated the descriptor for this value alone, to be freed in this way.
        unsafe { LocalFree(self.0.lpSecurityDescriptor) };
    }
}

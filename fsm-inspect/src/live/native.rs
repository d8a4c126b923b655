//! What the standard library has no call for: code that runs at load, at a fork and at exit, and
//! the care of a library that may be unloaded.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::io;
use std::path::PathBuf;

/// Has a static `declared::Machine` enrolled when its program or library is loaded.
#[doc(hidden)]
#[macro_export]
macro_rules! __enrol {
    ($machine:ident) => {
        #[used]
        #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
        #[cfg_attr(
            target_vendor = "apple",
            unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")
        )]
        #[cfg_attr(
            all(unix, not(target_vendor = "apple")),
            unsafe(link_section = ".init_array")
        )]
        static __ENROL: extern "C" fn() = {
            extern "C" fn __enrol() {
                $machine.enrol();
            }
            __enrol
        };
    };
}

unsafe extern "C" {
    /// In a library, the callback runs when that is unloaded.
    pub safe fn atexit(callback: extern "C" fn()) -> c_int;
}

/// Keeps the library that we are in loaded, so that our threads can't lose their code.
pub struct Pin(usize);

/// An address in the same program or library as the game's machines.
fn own_address() -> *const c_void {
    own_address as *const c_void
}

#[cfg(unix)]
mod system {
    use std::ffi::{CStr, OsStr};
    use std::os::unix::ffi::OsStrExt;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::{mem, ptr};

    use super::{PathBuf, Pin, c_void, io, own_address};

    fn own_name() -> Option<&'static CStr> {
        // SAFETY: it is plain data, which `dladdr` fills. The name lasts while this code is loaded.
        unsafe {
            let mut info: libc::Dl_info = mem::zeroed();
            let is_known = libc::dladdr(own_address(), &mut info) != 0 && !info.dli_fname.is_null();
            is_known.then(|| CStr::from_ptr(info.dli_fname))
        }
    }

    /// The file of the library that we are in, if it isn't the program itself.
    pub fn library() -> Option<PathBuf> {
        let path = PathBuf::from(OsStr::from_bytes(own_name()?.to_bytes()));
        let extension = path.extension()?;
        (extension == std::env::consts::DLL_EXTENSION).then_some(path)
    }

    impl Pin {
        pub fn new() -> Option<Self> {
            // SAFETY: it only counts one more use of what is already loaded.
            let handle =
                unsafe { libc::dlopen(own_name()?.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
            (!handle.is_null()).then(|| Self(handle.expose_provenance()))
        }
    }

    impl Drop for Pin {
        fn drop(&mut self) {
            // SAFETY: the handle is ours, and whoever called into the library holds another.
            unsafe { libc::dlclose(ptr::with_exposed_provenance_mut(self.0)) };
        }
    }

    pub fn in_forked_child(callback: unsafe extern "C" fn()) {
        // SAFETY: the C library forgets the callback when its library is unloaded.
        unsafe { libc::pthread_atfork(None, None, Some(callback)) };
    }

    /// Runs `work` on a bare thread, and waits for it. `std::thread::spawn` leaves a destructor on
    /// the thread that calls it, and the library then stays loaded for as long as that lives.
    pub fn apart<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
        extern "C" fn start(job: *mut c_void) -> *mut c_void {
            // SAFETY: `apart` lends the job until this thread has ended.
            let job = unsafe { &mut *job.cast::<&mut (dyn FnMut() + Send)>() };
            let _ = catch_unwind(AssertUnwindSafe(job));
            ptr::null_mut()
        }
        let (mut work, mut result) = (Some(work), None);
        let mut job: &mut (dyn FnMut() + Send) = &mut || result = work.take().map(|work| work());
        // SAFETY: the thread is joined before the job goes out of scope.
        unsafe {
            let mut thread = mem::zeroed();
            match libc::pthread_create(&mut thread, ptr::null(), start, (&raw mut job).cast()) {
                0 => libc::pthread_join(thread, ptr::null_mut()),
                error => return Err(io::Error::from_raw_os_error(error)),
            };
        }
        result.unwrap_or_else(|| Err(io::Error::other("the inspector panicked")))
    }
}

/// Windows has no fork, and lets a library go whatever its threads have left behind.
#[cfg(windows)]
mod system {
    use super::{PathBuf, Pin, c_void, io, own_address};

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut usize) -> i32;
        fn GetModuleFileNameW(module: usize, name: *mut u16, room: u32) -> u32;
        fn FreeLibrary(module: usize) -> i32;
    }

    pub fn library() -> Option<PathBuf> {
        let (pin, mut name) = (Pin::new()?, [0; 1024]);
        // SAFETY: the module is loaded, and the room is that of `name`.
        let length = unsafe { GetModuleFileNameW(pin.0, name.as_mut_ptr(), name.len() as u32) };
        Some(String::from_utf16(&name[..length as usize]).ok()?.into())
    }

    impl Pin {
        pub fn new() -> Option<Self> {
            const FROM_ADDRESS: u32 = 4;
            let mut module = 0;
            // SAFETY: it only counts one more use of what is already loaded.
            (unsafe { GetModuleHandleExW(FROM_ADDRESS, own_address(), &mut module) } != 0)
                .then(|| Self(module))
        }
    }

    impl Drop for Pin {
        fn drop(&mut self) {
            // SAFETY: the handle is ours, and whoever called into the library holds another.
            unsafe { FreeLibrary(self.0) };
        }
    }

    pub fn in_forked_child(_: unsafe extern "C" fn()) {}

    pub fn apart<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
        work()
    }
}

pub use system::{apart, in_forked_child, library};

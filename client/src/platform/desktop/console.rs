//! Where the program's messages go.
//!
//! On Windows it has no console of its own. It borrows the one that it was started from, and if
//! there is none it shows a failure in a message box.

/// Call it before anything is printed.
pub(crate) fn attach() {
    #[cfg(windows)]
    windows::attach();
}

/// Tells the player why the program is stopping.
pub(crate) fn report_failure(cause: &str) {
    eprintln!("pulsegrid: {cause}");
    #[cfg(windows)]
    windows::show_if_unseen(cause);
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "the console has no safe binding")]
mod windows {
    use std::ptr::null_mut;

    use windows_sys::Win32::Foundation::HANDLE;
    use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType};
    use windows_sys::Win32::System::Console::{
        ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_HANDLE,
        STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
    };
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
    use windows_sys::core::w;

    pub(super) fn attach() {
        // Attaching may point all three streams at the console, even one that went to a file.
        let streams = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE];
        let redirected = streams.map(|stream| Some((stream, open_handle(stream)?)));
        // SAFETY: it takes a plain number, and fails harmlessly if the parent has no console.
        unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
        for (stream, handle) in redirected.into_iter().flatten() {
            // SAFETY: the handle is one that the process inherited, and nothing has closed it.
            unsafe { SetStdHandle(stream, handle) };
        }

        // The window library panics if there is no OpenGL driver, and the game would just vanish.
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            print(panic);
            if std::thread::current().name() == Some("main") {
                show_if_unseen(&panic.to_string());
            }
        }));
    }

    pub(super) fn show_if_unseen(message: &str) {
        if open_handle(STD_ERROR_HANDLE).is_some() {
            return;
        }
        let text: Vec<u16> = message.encode_utf16().chain([0]).collect();
        // A message box runs its thread's message loop, which here would draw the failed game.
        let showing = std::thread::spawn(move || {
            // SAFETY: both strings end in a zero, and outlive the call.
            unsafe { MessageBoxW(null_mut(), text.as_ptr(), w!("Pulsegrid"), MB_ICONERROR) }
        });
        showing.join().ok();
    }

    /// The stream's handle, if it leads to a console, a file or a pipe.
    fn open_handle(stream: STD_HANDLE) -> Option<HANDLE> {
        // SAFETY: both calls accept any value, and report one that means nothing.
        unsafe {
            let handle = GetStdHandle(stream);
            (GetFileType(handle) != FILE_TYPE_UNKNOWN).then_some(handle)
        }
    }
}

//! What differs between operating systems: signals and open files.

pub(crate) use imp::{Interrupts, allow_open_files, is_exhausted};

#[cfg(unix)]
mod imp {
    use std::io;

    use rustix::io::Errno;
    use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};
    use tokio::process::Child;
    use tokio::signal::unix::{self, SignalKind};

    pub struct Interrupts {
        interrupt: unix::Signal,
        terminate: unix::Signal,
        last: Signal,
    }

    impl Interrupts {
        pub fn listen() -> io::Result<Self> {
            let (interrupt, terminate) =
                (unix::signal(SignalKind::interrupt())?, unix::signal(SignalKind::terminate())?);
            Ok(Self { interrupt, terminate, last: Signal::INT })
        }

        pub async fn next(&mut self) {
            self.last = tokio::select! {
                _ = self.interrupt.recv() => Signal::INT,
                _ = self.terminate.recv() => Signal::TERM,
            };
        }

        pub fn pass_on(&self, child: &Child) {
            if let Some(pid) = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
                // It may have ended meanwhile.
                let _ = kill_process(pid, self.last);
            }
        }
    }

    /// Each unanswered request holds a socket. Where the limit stays low, requests are counted as unsent.
    pub fn allow_open_files(wanted: u64) {
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        if current.is_some_and(|current| current < wanted) {
            let _ =
                setrlimit(Resource::Nofile, Rlimit { current: Some(maximum.unwrap_or(wanted).min(wanted)), maximum });
        }
    }

    pub fn is_exhausted(error: &io::Error) -> bool {
        matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE | Errno::NOBUFS))
    }
}

#[cfg(windows)]
mod imp {
    use std::io;

    use tokio::process::Child;
    use tokio::signal::windows::{CtrlC, ctrl_c};

    const WSAEMFILE: i32 = 10024;
    const WSAENOBUFS: i32 = 10055;

    pub struct Interrupts(CtrlC);

    impl Interrupts {
        pub fn listen() -> io::Result<Self> {
            ctrl_c().map(Self)
        }

        pub async fn next(&mut self) {
            self.0.recv().await;
        }

        /// The console has told every process that is attached to it.
        pub fn pass_on(&self, _: &Child) {}
    }

    /// Windows has no such limit on sockets.
    pub fn allow_open_files(_: u64) {}

    pub fn is_exhausted(error: &io::Error) -> bool {
        matches!(error.raw_os_error(), Some(WSAEMFILE | WSAENOBUFS))
    }
}

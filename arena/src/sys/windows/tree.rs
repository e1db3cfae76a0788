//! The referee's hold on an engine and its descendants: a job object.
//!
//! The engine joins its job before it runs, and so does all that it starts. Windows ends a job's
//! processes when its last handle closes, which covers a referee that is killed.

use std::any::Any;
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fmt, io, ptr};

use process_wrap::std::{
    CommandWrap, CreationFlags, JobObject, JobObjectChild, JobObjectHandle, KillOnDrop,
};
use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::JobObjects::{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JobObjectBasicAccountingInformation,
    QueryInformationJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// An engine and all that it starts.
#[derive(Debug)]
pub(crate) struct ProcessTree {
    job: JobObjectHandle,
    /// Waits for the engine, and then ends its descendants, which may hold its pipes open.
    watcher: Option<JoinHandle<io::Result<ExitStatus>>>,
}

/// How an engine ended.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Exit {
    Status(i32),
    /// The system's code for what ended it, such as an access violation.
    Exception(i32),
}

impl ProcessTree {
    /// Also gives the engine's output and input, if `prepare` asks for pipes.
    pub fn spawn(
        words: &[String],
        prepare: impl FnOnce(&mut Command),
    ) -> io::Result<(Self, Option<(ChildStdout, ChildStdin)>)> {
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut engine = CommandWrap::with_new(program, |command| prepare(command.args(arguments)))
            // In a group of its own, the console's Ctrl-C does not reach the engine.
            .wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP))
            .wrap(KillOnDrop)
            .wrap(JobObject)
            .spawn()?;
        let pipes = engine.stdout().take().zip(engine.stdin().take());
        let in_job = (engine.as_ref() as &dyn Any).downcast_ref::<JobObjectChild>();
        let job = in_job.expect("the job is the last wrapper").job_handle().clone();
        let watcher = thread::Builder::new().name("engine".into()).spawn(move || {
            let status = engine.inner_mut().wait();
            engine.kill().and(status)
        })?;
        Ok((Self { job, watcher: Some(watcher) }, pipes))
    }

    /// The user and system time of the whole tree so far.
    #[allow(unsafe_code)]
    pub fn cpu_time(&self) -> Option<Duration> {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the job is open, and the buffer has the type and size that this query fills.
        let succeeded = unsafe {
            QueryInformationJobObject(
                self.job.as_handle().as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut account).cast(),
                size_of_val(&account) as u32,
                ptr::null_mut(),
            ) != 0
        };
        let hundreds_of_ns = account.TotalUserTime + account.TotalKernelTime;
        succeeded.then(|| Duration::from_nanos(100 * hundreds_of_ns as u64))
    }

    /// Ends whatever still runs, and gives the engine's status.
    pub fn end(&mut self) -> Option<ExitStatus> {
        self.job.terminate(1).ok()?;
        self.watcher.take()?.join().ok()?.ok()
    }
}

impl Exit {
    /// Whether it came of an event that people stop programs with.
    pub fn was_asked_for(self) -> bool {
        matches!(self, Self::Exception(STATUS_CONTROL_C_EXIT))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(code) => write!(f, "it exited with status {code}"),
            Self::Exception(code) => write!(f, "it was ended by the exception {code:#010X}"),
        }
    }
}

impl From<ExitStatus> for Exit {
    /// The codes of exceptions begin with the hexadecimal digit C.
    fn from(status: ExitStatus) -> Self {
        let code = status.code().unwrap_or_default();
        if code.cast_unsigned() >> 28 == 0xC { Self::Exception(code) } else { Self::Status(code) }
    }
}

//! Reads a pipe or a device without waiting past a cancellation.

use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use crate::limits;

const BETWEEN_CHECKS: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

pub struct Stream(OwnedFd);

impl Stream {
    /// Returns at once, even if a FIFO has no writer yet.
    pub fn open(path: &Path) -> io::Result<Self> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC | OFlags::NOCTTY;
        Ok(Self(rustix::fs::open(path, flags, Mode::empty())?))
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            limits::check_cancellation().map_err(|_| io::Error::other("interrupted"))?;
            // Until its first writer comes, a FIFO reads as empty, but Linux does not call it ready.
            let outcome = match poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&BETWEEN_CHECKS)) {
                Ok(0) => continue,
                Ok(_) => rustix::io::read(&self.0, &mut *buffer),
                Err(error) => Err(error),
            };
            if !matches!(outcome, Err(Errno::AGAIN | Errno::INTR)) {
                return Ok(outcome?);
            }
        }
    }
}

//! The terminal's modes, which the line editor does not offer.

pub use system::{Keyboard, wait_for_key};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Interrupt,
    End,
    Other,
}

#[cfg(unix)]
mod system {
    use std::io::{self, stdin};

    use rustix::io::{ioctl_fionread, read, retry_on_intr};
    use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr};

    use super::Key;

    /// While this lives, keys wait unseen and unchanged until they are read. Otherwise the terminal
    /// would echo what is typed or pasted during an evaluation, and swallow Ctrl-D and Ctrl-R.
    pub struct Keyboard(Termios);

    impl Keyboard {
        pub fn hold() -> io::Result<Self> {
            Self::without(LocalModes::ECHO | LocalModes::ICANON | LocalModes::IEXTEN)
        }

        fn without(modes: LocalModes) -> io::Result<Self> {
            crate::shell::terminal::signals::guard_terminal()?;
            let earlier = tcgetattr(stdin())?;
            let mut held = earlier.clone();
            held.local_modes -= modes;
            (held.special_codes[SpecialCodeIndex::VMIN], held.special_codes[SpecialCodeIndex::VTIME]) = (1, 0);
            tcsetattr(stdin(), OptionalActions::Now, &held)?;
            Ok(Self(earlier))
        }
    }

    impl Drop for Keyboard {
        fn drop(&mut self) {
            let _ = tcsetattr(stdin(), OptionalActions::Now, &self.0);
        }
    }

    /// Calls `ready` once any key will do, Ctrl-C too.
    pub fn wait_for_key(ready: impl FnOnce() -> io::Result<()>) -> io::Result<Key> {
        let _held = Keyboard::without(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG)?;
        ready()?;
        let mut bytes = [0; 16];
        Ok(match (retry_on_intr(|| read(stdin(), &mut bytes[..1]))?, bytes[0]) {
            (0, _) | (_, 0x04) => Key::End,
            (_, 0x03) => Key::Interrupt,
            // An arrow or a presenter's Page Down sends several bytes, and is still one key.
            (_, 0x1b | 0x80..) if ioctl_fionread(stdin())? > 0 => read(stdin(), &mut bytes).map(|_| Key::Other)?,
            _ => Key::Other,
        })
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;

    use super::Key;

    pub struct Keyboard;

    impl Keyboard {
        pub fn hold() -> io::Result<Self> {
            Ok(Self)
        }
    }

    /// Here the key has to be Enter.
    pub fn wait_for_key(ready: impl FnOnce() -> io::Result<()>) -> io::Result<Key> {
        ready()?;
        Ok(match io::stdin().read_line(&mut String::new())? {
            _ if crate::shell::interrupt::INTERRUPT.is_cancelled() => Key::Interrupt,
            0 => Key::End,
            _ => Key::Other,
        })
    }
}

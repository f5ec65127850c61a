//! Writes the man page and the completions into the folder that it is given.

fn main() -> std::io::Result<()> {
    let folder = std::env::args_os().nth(1).ok_or_else(|| std::io::Error::other("name a folder"))?;
    tfsh::write_manuals(folder.as_ref())
}

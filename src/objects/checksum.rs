//! The checksum that the older plugin SDK orders sets by, which also guards the cache.

/// The CRC-32, in decimal.
pub fn checksum(text: &str) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(text.as_bytes());
    crc.sum().to_string()
}

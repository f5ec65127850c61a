//! IP addresses and prefixes as plain numbers.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

#[derive(Clone, Copy, PartialEq)]
pub struct Address {
    pub bits: u128,
    /// 32 or 128.
    pub width: u32,
}

#[derive(Clone, Copy)]
pub struct Prefix {
    pub start: Address,
    pub length: u32,
}

/// A number whose lowest `count` bits are set.
pub fn low_bits(count: u32) -> u128 {
    u128::MAX.checked_shr(u128::BITS - count).unwrap_or(0)
}

impl Address {
    /// Unlike the standard library, Terraform allows any number of zeros before each part.
    pub fn parse(text: &str) -> Option<Self> {
        let mut plain = String::with_capacity(text.len());
        for part in text.split_inclusive(['.', ':']) {
            let significant = part.trim_start_matches('0');
            if significant.len() < part.len() && !significant.starts_with(|c: char| c.is_ascii_hexdigit()) {
                plain.push('0');
            }
            plain.push_str(significant);
        }
        Some(match plain.parse().ok()? {
            IpAddr::V4(address) => Self { bits: address.to_bits().into(), width: Ipv4Addr::BITS },
            IpAddr::V6(address) => Self { bits: address.to_bits(), width: Ipv6Addr::BITS },
        })
    }

    /// Turns `::ffff:a.b.c.d` into `a.b.c.d`.
    pub fn unmapped(self) -> Self {
        let mapped = Ipv6Addr::from_bits(self.bits).to_ipv4_mapped();
        mapped.map_or(self, |address| Self { bits: address.to_bits().into(), width: Ipv4Addr::BITS })
    }

    pub fn is_v4(self) -> bool {
        self.unmapped().width == Ipv4Addr::BITS
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_v4() {
            Ipv4Addr::from_bits(self.bits as u32).fmt(out)
        } else {
            Ipv6Addr::from_bits(self.bits).fmt(out)
        }
    }
}

impl Prefix {
    /// Host bits are dropped. The error is a phrase that follows the text.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (address, digits) = text.split_once('/').ok_or("has no `/` and length")?;
        let Address { bits, width } = Address::parse(address).ok_or("has no valid address before the `/`")?;
        let length = digits.parse().ok().filter(|&length| length <= width && !digits.starts_with('+'));
        let length = length.ok_or("has no valid length after the `/`")?;
        Ok(Self { start: Address { bits: bits & !low_bits(width - length), width }, length })
    }

    pub fn host_mask(self) -> u128 {
        low_bits(self.start.width - self.length)
    }

    pub fn last(self) -> Address {
        Address { bits: self.start.bits | self.host_mask(), ..self.start }
    }

    pub fn unmapped(self) -> Self {
        let start = self.start.unmapped();
        Self { start, length: self.length.saturating_sub(self.start.width - start.width) }
    }

    pub fn contains(self, address: Address) -> bool {
        let (prefix, address) = (self.unmapped(), address.unmapped());
        Address { bits: address.bits & !prefix.host_mask(), ..address } == prefix.start
    }
}

impl fmt::Display for Prefix {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.start, self.unmapped().length)
    }
}

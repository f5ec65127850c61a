//! Text to and from bytes, in each kind of encoding.

use std::cell::RefCell;

use encoding_rs::{BIG5, EUC_JP, Encoding, UTF_16BE, UTF_16LE};
use foldhash::HashMap;

const UNDEFINED: char = char::REPLACEMENT_CHARACTER;

type Codes = HashMap<char, Vec<u8>>;

thread_local! {
    static CODES: RefCell<HashMap<&'static Encoding, Codes>> = RefCell::default();
}

#[derive(Clone, Copy)]
pub enum Charset {
    /// One byte for each character, which this function gives.
    Narrow(fn(u8) -> char),
    Wide(&'static Encoding),
    /// Browsers write less of this encoding than they read. Terraform writes all that it reads.
    Tabled(&'static Encoding),
    Utf16BigEndian,
    Utf16LittleEndian,
    /// Starts with a byte order mark. Without one it is big-endian.
    Utf16,
}

impl Charset {
    /// `None` if the encoding lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Narrow(character) => {
                let mut bytes: HashMap<char, u8> = (0..=u8::MAX).map(|byte| (character(byte), byte)).collect();
                bytes.remove(&UNDEFINED);
                text.chars().map(|c| bytes.get(&c).copied()).collect()
            }
            Self::Wide(encoding) => {
                // The library puts stand-ins in the place of the characters that it lacks.
                Some(encoding.encode(text).0.into_owned()).filter(|bytes| self.decode(bytes) == text)
            }
            Self::Tabled(_) if text.is_ascii() => Some(text.into()),
            Self::Tabled(encoding) => CODES.with_borrow_mut(|tables| {
                let (codes, mut bytes) = (tables.entry(encoding).or_insert_with(|| self.codes(encoding)), Vec::new());
                for c in text.chars() {
                    bytes.extend(codes.get(&c)?);
                }
                Some(bytes)
            }),
            Self::Utf16BigEndian => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Self::Utf16LittleEndian => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Self::Utf16 => Self::Utf16BigEndian.encode(&format!("\u{feff}{text}")),
        }
    }

    /// Each character's bytes, found by decoding every code. Of two codes, Big5 takes the later.
    fn codes(self, encoding: &'static Encoding) -> Codes {
        const EUC_THREE_BYTE_LEAD: u8 = 0x8f;
        let pairs = (0x81..0xff).flat_map(|first| (0x40..0xff).map(move |second| [first, second]));
        let triples = pairs.clone().filter(|_| encoding == EUC_JP).map(|[a, b]| vec![EUC_THREE_BYTE_LEAD, a, b]);
        let mut codes = HashMap::default();
        for code in (0..=u8::MAX).map(|byte| vec![byte]).chain(pairs.map(Vec::from)).chain(triples) {
            let Ok(c) = self.decode(&code).parse::<char>() else { continue };
            if !matches!(c, UNDEFINED | '\u{80}') && (encoding == BIG5 || !codes.contains_key(&c)) {
                codes.insert(c, code);
            }
        }
        codes
    }

    /// Bytes that mean nothing become U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> String {
        let (encoding, bytes) = match (self, bytes) {
            (Self::Narrow(character), _) => {
                let table: Vec<char> = (0..=u8::MAX).map(character).collect();
                return bytes.iter().map(|byte| table[usize::from(*byte)]).collect();
            }
            (Self::Tabled(encoding), _) => {
                let is_private = |c| ('\u{e000}'..='\u{f8ff}').contains(&c);
                return Self::Wide(encoding).decode(bytes).replace(is_private, "\u{fffd}");
            }
            (Self::Wide(encoding), _) => (encoding, bytes),
            (Self::Utf16, [0xff, 0xfe, rest @ ..]) | (Self::Utf16LittleEndian, rest) => (UTF_16LE, rest),
            (Self::Utf16, [0xfe, 0xff, rest @ ..]) | (Self::Utf16 | Self::Utf16BigEndian, rest) => (UTF_16BE, rest),
        };
        encoding.decode_without_bom_handling(bytes).0.into()
    }
}

pub fn ascii(byte: u8) -> char {
    if byte.is_ascii() { byte.into() } else { UNDEFINED }
}

/// Browsers fill a code page's gaps with control characters. Terraform leaves them empty.
pub fn web(encoding: &'static Encoding, byte: u8) -> char {
    let found = encoding.decode_without_bom_handling(&[byte]).0.chars().next();
    found.filter(|c| !('\u{80}'..'\u{a0}').contains(c)).unwrap_or(UNDEFINED)
}

/// Browsers have only windows-1254, which prints where ISO-8859-9 has control characters.
pub fn latin5(byte: u8) -> char {
    if byte < 0xa0 { byte.into() } else { web(encoding_rs::WINDOWS_1254, byte) }
}

pub fn dos(page: &dyn yore::CodePage, byte: u8) -> char {
    page.decode_lossy(&[byte]).chars().next().unwrap_or(UNDEFINED)
}

pub fn ibm858(byte: u8) -> char {
    if byte == 0xd5 { '€' } else { dos(&yore::code_pages::CP850, byte) }
}

/// EBCDIC, which has the characters of ISO-8859-1 in another order.
pub fn ibm037(byte: u8) -> char {
    const LATIN1: &[u8; 256] = b"\
        \x00\x01\x02\x03\x9c\x09\x86\x7f\x97\x8d\x8e\x0b\x0c\x0d\x0e\x0f\
        \x10\x11\x12\x13\x9d\x85\x08\x87\x18\x19\x92\x8f\x1c\x1d\x1e\x1f\
        \x80\x81\x82\x83\x84\x0a\x17\x1b\x88\x89\x8a\x8b\x8c\x05\x06\x07\
        \x90\x91\x16\x93\x94\x95\x96\x04\x98\x99\x9a\x9b\x14\x15\x9e\x1a\
        \x20\xa0\xe2\xe4\xe0\xe1\xe3\xe5\xe7\xf1\xa2\x2e\x3c\x28\x2b\x7c\
        \x26\xe9\xea\xeb\xe8\xed\xee\xef\xec\xdf\x21\x24\x2a\x29\x3b\xac\
        \x2d\x2f\xc2\xc4\xc0\xc1\xc3\xc5\xc7\xd1\xa6\x2c\x25\x5f\x3e\x3f\
        \xf8\xc9\xca\xcb\xc8\xcd\xce\xcf\xcc\x60\x3a\x23\x40\x27\x3d\x22\
        \xd8\x61\x62\x63\x64\x65\x66\x67\x68\x69\xab\xbb\xf0\xfd\xfe\xb1\
        \xb0\x6a\x6b\x6c\x6d\x6e\x6f\x70\x71\x72\xaa\xba\xe6\xb8\xc6\xa4\
        \xb5\x7e\x73\x74\x75\x76\x77\x78\x79\x7a\xa1\xbf\xd0\xdd\xde\xae\
        \x5e\xa3\xa5\xb7\xa9\xa7\xb6\xbc\xbd\xbe\x5b\x5d\xaf\xa8\xb4\xd7\
        \x7b\x41\x42\x43\x44\x45\x46\x47\x48\x49\xad\xf4\xf6\xf2\xf3\xf5\
        \x7d\x4a\x4b\x4c\x4d\x4e\x4f\x50\x51\x52\xb9\xfb\xfc\xf9\xfa\xff\
        \x5c\xf7\x53\x54\x55\x56\x57\x58\x59\x5a\xb2\xd4\xd6\xd2\xd3\xd5\
        \x30\x31\x32\x33\x34\x35\x36\x37\x38\x39\xb3\xdb\xdc\xd9\xda\x9f";
    LATIN1[usize::from(byte)].into()
}

pub fn ibm1047(byte: u8) -> char {
    const SWAPPED: [(u8, u8); 3] = [(0x5f, 0xb0), (0xad, 0xba), (0xbb, 0xbd)];
    let partner = SWAPPED.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == byte);
    ibm037(partner.map_or(byte, |pair| pair.1))
}

pub fn ibm1140(byte: u8) -> char {
    if byte == 0x9f { '€' } else { ibm037(byte) }
}

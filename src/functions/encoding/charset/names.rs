//! The encodings that Terraform supports, under their names in IANA's registry.
//!
//! The labels that `encoding_rs` knows are those of browsers, for which `latin1` is windows-1252.

use encoding_rs as web;
use yore::code_pages as dos;

use super::codec;
use super::codec::Charset::{self, Narrow, Tabled, Utf16, Utf16BigEndian, Utf16LittleEndian, Wide};

pub fn find(name: &str) -> Option<Charset> {
    let is_named = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    CHARSETS.iter().find(|(_, names)| is_named(names)).map(|(charset, _)| *charset)
}

static CHARSETS: &[(Charset, &str)] = &[
    (
        Narrow(codec::ascii),
        "US-ASCII iso-ir-6 ANSI_X3.4-1968 ANSI_X3.4-1986 ISO_646.irv:1991 ISO646-US us IBM367 cp367 csASCII",
    ),
    (Wide(web::UTF_8), "UTF-8 csUTF8"),
    (Utf16, "UTF-16 csUTF16"),
    (Utf16BigEndian, "UTF-16BE csUTF16BE"),
    (Utf16LittleEndian, "UTF-16LE csUTF16LE"),
    (Narrow(char::from), "ISO-8859-1 ISO_8859-1:1987 iso-ir-100 ISO_8859-1 latin1 l1 IBM819 CP819 csISOLatin1"),
    (
        Narrow(|byte| codec::web(web::ISO_8859_2, byte)),
        "ISO-8859-2 ISO_8859-2:1987 iso-ir-101 ISO_8859-2 latin2 l2 csISOLatin2",
    ),
    (
        Narrow(|byte| codec::web(web::ISO_8859_3, byte)),
        "ISO-8859-3 ISO_8859-3:1988 iso-ir-109 ISO_8859-3 latin3 l3 csISOLatin3",
    ),
    (
        Narrow(|byte| codec::web(web::ISO_8859_4, byte)),
        "ISO-8859-4 ISO_8859-4:1988 iso-ir-110 ISO_8859-4 latin4 l4 csISOLatin4",
    ),
    (
        Narrow(|byte| codec::web(web::ISO_8859_5, byte)),
        "ISO-8859-5 ISO_8859-5:1988 iso-ir-144 ISO_8859-5 cyrillic csISOLatinCyrillic",
    ),
    (
        Narrow(|byte| codec::web(web::ISO_8859_6, byte)),
        "ISO-8859-6 ISO_8859-6:1987 iso-ir-127 ISO_8859-6 ECMA-114 ASMO-708 arabic csISOLatinArabic \
         ISO_8859-6-E csISO88596E ISO-8859-6-E ISO_8859-6-I csISO88596I ISO-8859-6-I",
    ),
    (
        Narrow(|byte| codec::web(web::ISO_8859_7, byte)),
        "ISO-8859-7 ISO_8859-7:1987 iso-ir-126 ISO_8859-7 ELOT_928 ECMA-118 greek greek8 csISOLatinGreek",
    ),
    (
        Narrow(|byte| codec::web(web::ISO_8859_8, byte)),
        "ISO-8859-8 ISO_8859-8:1988 iso-ir-138 ISO_8859-8 hebrew csISOLatinHebrew ISO_8859-8-E csISO88598E \
         ISO-8859-8-E ISO_8859-8-I csISO88598I ISO-8859-8-I",
    ),
    (Narrow(codec::latin5), "ISO-8859-9 ISO_8859-9:1989 iso-ir-148 ISO_8859-9 latin5 l5 csISOLatin5"),
    (
        Narrow(|byte| codec::web(web::ISO_8859_10, byte)),
        "ISO-8859-10 iso-ir-157 l6 ISO_8859-10:1992 csISOLatin6 latin6",
    ),
    (Narrow(|byte| codec::web(web::ISO_8859_13, byte)), "ISO-8859-13 csISO885913"),
    (
        Narrow(|byte| codec::web(web::ISO_8859_14, byte)),
        "ISO-8859-14 iso-ir-199 ISO_8859-14:1998 ISO_8859-14 latin8 iso-celtic l8 csISO885914",
    ),
    (Narrow(|byte| codec::web(web::ISO_8859_15, byte)), "ISO-8859-15 ISO_8859-15 Latin-9 csISO885915"),
    (
        Narrow(|byte| codec::web(web::ISO_8859_16, byte)),
        "ISO-8859-16 iso-ir-226 ISO_8859-16:2001 ISO_8859-16 latin10 l10 csISO885916",
    ),
    (Narrow(|byte| codec::web(web::KOI8_R, byte)), "KOI8-R csKOI8R"),
    (Narrow(|byte| codec::web(web::KOI8_U, byte)), "KOI8-U csKOI8U"),
    (Narrow(|byte| codec::web(web::MACINTOSH, byte)), "macintosh mac csMacintosh"),
    (Narrow(|byte| codec::web(web::WINDOWS_874, byte)), "windows-874 cswindows874"),
    (Narrow(|byte| codec::web(web::WINDOWS_1250, byte)), "windows-1250 cswindows1250"),
    (Narrow(|byte| codec::web(web::WINDOWS_1251, byte)), "windows-1251 cswindows1251"),
    (Narrow(|byte| codec::web(web::WINDOWS_1252, byte)), "windows-1252 cswindows1252"),
    (Narrow(|byte| codec::web(web::WINDOWS_1253, byte)), "windows-1253 cswindows1253"),
    (Narrow(|byte| codec::web(web::WINDOWS_1254, byte)), "windows-1254 cswindows1254"),
    (Narrow(|byte| codec::web(web::WINDOWS_1255, byte)), "windows-1255 cswindows1255"),
    (Narrow(|byte| codec::web(web::WINDOWS_1256, byte)), "windows-1256 cswindows1256"),
    (Narrow(|byte| codec::web(web::WINDOWS_1257, byte)), "windows-1257 cswindows1257"),
    (Narrow(|byte| codec::web(web::WINDOWS_1258, byte)), "windows-1258 cswindows1258"),
    (Narrow(|byte| codec::dos(&dos::CP437, byte)), "IBM437 cp437 437 csPC8CodePage437"),
    (Narrow(|byte| codec::dos(&dos::CP850, byte)), "IBM850 cp850 850 csPC850Multilingual"),
    (Narrow(|byte| codec::dos(&dos::CP852, byte)), "IBM852 cp852 852 csPCp852"),
    (Narrow(|byte| codec::dos(&dos::CP855, byte)), "IBM855 cp855 855 csIBM855"),
    (Narrow(codec::ibm858), "IBM00858 CCSID00858 CP00858 PC-Multilingual-850+euro csIBM00858"),
    (Narrow(|byte| codec::dos(&dos::CP860, byte)), "IBM860 cp860 860 csIBM860"),
    (Narrow(|byte| codec::dos(&dos::CP862, byte)), "IBM862 cp862 862 csPC862LatinHebrew"),
    (Narrow(|byte| codec::dos(&dos::CP863, byte)), "IBM863 cp863 863 csIBM863"),
    (Narrow(|byte| codec::dos(&dos::CP865, byte)), "IBM865 cp865 865 csIBM865"),
    (Narrow(|byte| codec::dos(&dos::CP866, byte)), "IBM866 cp866 866 csIBM866"),
    (Narrow(codec::ibm037), "IBM037 cp037 ebcdic-cp-us ebcdic-cp-ca ebcdic-cp-wt ebcdic-cp-nl csIBM037"),
    (Narrow(codec::ibm1047), "IBM1047 IBM-1047 csIBM1047"),
    (Narrow(codec::ibm1140), "IBM01140 CCSID01140 CP01140 ebcdic-us-37+euro csIBM01140"),
    (Tabled(web::SHIFT_JIS), "Shift_JIS MS_Kanji csShiftJIS"),
    (Tabled(web::EUC_JP), "EUC-JP Extended_UNIX_Code_Packed_Format_for_Japanese csEUCPkdFmtJapanese"),
    (Wide(web::ISO_2022_JP), "ISO-2022-JP csISO2022JP"),
    (Wide(web::EUC_KR), "EUC-KR csEUCKR"),
    (Tabled(web::GBK), "GBK CP936 MS936 windows-936 csGBK"),
    (Wide(web::GB18030), "GB18030 csGB18030"),
    (Tabled(web::BIG5), "Big5 csBig5"),
];

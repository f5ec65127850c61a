//! A safe face for libyaml's parser: text in, events out.

#![expect(unsafe_code, reason = "the library has the interface of its C original")]

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ops::Range;

use unsafe_libyaml_norway as unsafe_yaml;

use super::fault;
use crate::eval::function::Outcome;

pub struct Event {
    pub kind: Kind,
    /// The anchor that a node defines, or that an alias names.
    pub anchor: Option<String>,
    pub tag: Option<String>,
    pub line: usize,
    pub bytes: Range<usize>,
}

pub enum Kind {
    StreamStart,
    DocumentStart {
        minor_version: Option<i32>,
    },
    Alias,
    Scalar(String, Style),
    SequenceStart {
        is_flow: bool,
    },
    MappingStart {
        is_flow: bool,
    },
    /// The end of a sequence or a mapping.
    End,
    DocumentEnd,
    StreamEnd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Block,
}

pub struct Parser<'a> {
    /// From `Box::into_raw`: the state points to itself, so it must neither move nor be borrowed uniquely.
    state: *mut unsafe_yaml::yaml_parser_t,
    text: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        let state = Box::into_raw(Box::<unsafe_yaml::yaml_parser_t>::new_uninit()).cast();
        // SAFETY: `state` has room for a parser, which the first call fills in; it aborts rather than fail.
        // The text outlives the parser, which holds its borrow.
        unsafe {
            let _ = unsafe_yaml::yaml_parser_initialize(state);
            unsafe_yaml::yaml_parser_set_encoding(state, unsafe_yaml::YAML_UTF8_ENCODING);
            unsafe_yaml::yaml_parser_set_input_string(state, text.as_ptr(), text.len() as u64);
        }
        Self { state, text }
    }

    pub fn next_event(&mut self) -> Outcome<Event> {
        let mut raw = MaybeUninit::<unsafe_yaml::yaml_event_t>::uninit();
        // SAFETY: the parser is initialised. A successful call fills in the event, which is freed once, after use.
        unsafe {
            if unsafe_yaml::yaml_parser_parse(self.state, raw.as_mut_ptr()).fail {
                return Err(self.failure());
            }
            let event = copied(raw.assume_init_ref());
            unsafe_yaml::yaml_event_delete(raw.as_mut_ptr());
            Ok(event)
        }
    }

    fn failure(&self) -> crate::eval::function::CallError {
        // SAFETY: the parser is initialised, and its messages are null or static C strings.
        let (state, problem, context) = unsafe {
            let state = &*self.state;
            (state, owned(state.problem.cast()).unwrap_or_default(), owned(state.context.cast()))
        };
        if state.error == unsafe_yaml::YAML_READER_ERROR {
            let before = self.text.bytes().take(state.problem_offset as usize);
            return fault(before.filter(|byte| *byte == b'\n').count() + 1, problem);
        }
        let (line, start) = (state.problem_mark.line as usize + 1, state.context_mark.line as usize + 1);
        match context {
            Some(context) if start != line => fault(line, format!("{problem} ({context} from line {start})")),
            _ => fault(line, problem),
        }
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        // SAFETY: `new` made this box and initialised the parser in it, and nothing uses either again.
        unsafe {
            unsafe_yaml::yaml_parser_delete(self.state);
            drop(Box::from_raw(self.state.cast::<MaybeUninit<unsafe_yaml::yaml_parser_t>>()));
        }
    }
}

/// # Safety
/// The event must be one that the parser has just given.
unsafe fn copied(raw: &unsafe_yaml::yaml_event_t) -> Event {
    let (data, none) = (&raw.data, std::ptr::null_mut());
    // SAFETY: each arm reads the member of the union that the event's type names.
    unsafe {
        let (kind, anchor, tag) = match raw.type_ {
            unsafe_yaml::YAML_STREAM_START_EVENT => (Kind::StreamStart, none, none),
            unsafe_yaml::YAML_DOCUMENT_START_EVENT => {
                let minor_version = data.document_start.version_directive.as_ref().map(|version| version.minor);
                (Kind::DocumentStart { minor_version }, none, none)
            }
            unsafe_yaml::YAML_ALIAS_EVENT => (Kind::Alias, data.alias.anchor, none),
            unsafe_yaml::YAML_SCALAR_EVENT => {
                let bytes = std::slice::from_raw_parts(data.scalar.value, data.scalar.length as usize);
                let style = match data.scalar.style {
                    unsafe_yaml::YAML_SINGLE_QUOTED_SCALAR_STYLE => Style::SingleQuoted,
                    unsafe_yaml::YAML_DOUBLE_QUOTED_SCALAR_STYLE => Style::DoubleQuoted,
                    unsafe_yaml::YAML_LITERAL_SCALAR_STYLE | unsafe_yaml::YAML_FOLDED_SCALAR_STYLE => Style::Block,
                    _ => Style::Plain,
                };
                (Kind::Scalar(String::from_utf8_lossy(bytes).into(), style), data.scalar.anchor, data.scalar.tag)
            }
            unsafe_yaml::YAML_SEQUENCE_START_EVENT => {
                let is_flow = data.sequence_start.style == unsafe_yaml::YAML_FLOW_SEQUENCE_STYLE;
                (Kind::SequenceStart { is_flow }, data.sequence_start.anchor, data.sequence_start.tag)
            }
            unsafe_yaml::YAML_MAPPING_START_EVENT => {
                let is_flow = data.mapping_start.style == unsafe_yaml::YAML_FLOW_MAPPING_STYLE;
                (Kind::MappingStart { is_flow }, data.mapping_start.anchor, data.mapping_start.tag)
            }
            unsafe_yaml::YAML_SEQUENCE_END_EVENT | unsafe_yaml::YAML_MAPPING_END_EVENT => (Kind::End, none, none),
            unsafe_yaml::YAML_DOCUMENT_END_EVENT => (Kind::DocumentEnd, none, none),
            _ => (Kind::StreamEnd, none, none),
        };
        let bytes = raw.start_mark.index as usize..raw.end_mark.index as usize;
        Event { kind, anchor: owned(anchor), tag: owned(tag), line: raw.start_mark.line as usize + 1, bytes }
    }
}

/// # Safety
/// The pointer must be null, or lead to bytes that end with a zero.
unsafe fn owned(text: *const u8) -> Option<String> {
    // SAFETY: as the caller promises.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text.cast()) }.to_string_lossy().into())
}

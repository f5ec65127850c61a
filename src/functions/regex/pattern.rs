//! Compiled patterns, and the cache that lets a loop compile each only once.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use regex_automata::meta::Regex;
use regex_automata::util::captures::Captures;

use super::syntax::{self, Fault};
use crate::value::Text;

const LARGEST_AUTOMATON: usize = 128 << 20;
const CACHED_BYTES: usize = 64 << 20;
/// Each search also keeps scratch space, which is not counted in bytes.
const CACHED_PATTERNS: usize = 256;

pub struct Pattern {
    regex: Regex,
    /// The name, if any, of each group from number 1 on. Names may repeat.
    pub groups: Vec<Option<Text>>,
}

#[derive(Default)]
struct Cache {
    patterns: HashMap<(Text, bool), Rc<Pattern>>,
    bytes: usize,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

impl Pattern {
    /// A pattern fit to search `subject`. For ASCII text a class such as `\pL` compiles far faster.
    pub fn compile(source: &str, subject: &str) -> Result<Rc<Self>, Fault> {
        let key = (Text::from(source), subject.is_ascii());
        if let Some(pattern) = CACHE.with_borrow(|cache| cache.patterns.get(&key).cloned()) {
            return Ok(pattern);
        }
        let (tree, groups) = syntax::parse(source, key.1)?;
        let config = Regex::config().nfa_size_limit(Some(LARGEST_AUTOMATON)).auto_prefilter(false);
        let regex = Regex::builder().configure(config).build_from_hir(&tree);
        let pattern = Rc::new(Self { regex: regex.map_err(|_| Fault::new("it is too large to compile"))?, groups });
        CACHE.with_borrow_mut(|cache| {
            if cache.patterns.len() >= CACHED_PATTERNS || cache.bytes > CACHED_BYTES {
                *cache = Cache::default();
            }
            cache.bytes += source.len() + pattern.regex.memory_usage();
            cache.patterns.insert(key, pattern.clone());
        });
        Ok(pattern)
    }

    pub fn matches<'a>(&'a self, subject: &'a str) -> impl Iterator<Item = Captures> + 'a {
        self.regex.captures_iter(subject)
    }
}

//! Versions of modules and providers, and constraints on them such as `>= 1.2, != 1.4.0`.

use std::cmp::Ordering;

#[derive(Debug)]
pub struct Version {
    /// As many as were written.
    numbers: Vec<i64>,
    /// The parts of a pre-release's label, as in `1.0.0-beta.2`.
    label: Vec<Part>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Number(u64),
    Word(String),
}

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let (text, build) = text.split_once('+').unwrap_or((text, "0"));
        let (numbers, label) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        let label = label.strip_prefix('-').filter(|rest| !rest.is_empty()).unwrap_or(label);
        let is_word =
            |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-~".contains(c));
        let words: Vec<&str> = if label.is_empty() { Vec::new() } else { label.split('.').collect() };
        let part = |word: &&str| word.parse().map_or_else(|_| Part::Word((*word).to_owned()), Part::Number);
        words.iter().copied().chain(build.split('.')).all(is_word).then_some(Self {
            numbers: numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?,
            label: words.iter().map(part).collect(),
        })
    }

    /// Compares the first `length` numbers. Those that were not written are zero.
    fn compare_numbers(&self, other: &Self, length: usize) -> Ordering {
        let number = |version: &Self, position: usize| version.numbers.get(position).copied().unwrap_or(0);
        (0..length).map(|position| number(self, position)).cmp((0..length).map(|position| number(other, position)))
    }

    /// `beta` comes before `beta.1`, but after `beta.x`.
    fn compare_labels(&self, other: &Self) -> Ordering {
        let shared = self.label.iter().zip(&other.label).take_while(|(own, others)| own == others).count();
        match (self.label.get(shared), other.label.get(shared)) {
            _ if self.is_release() != other.is_release() => self.is_release().cmp(&other.is_release()),
            (None, Some(Part::Word(_))) => Ordering::Greater,
            (Some(Part::Word(_)), None) => Ordering::Less,
            (own, others) => own.cmp(&others),
        }
    }

    fn is_release(&self) -> bool {
        self.label.is_empty()
    }
}

/// Longer ones first, as each is tried in turn.
const OPERATORS: [&str; 8] = ["~>", ">=", "<=", "!=", ">", "<", "=", ""];

#[derive(Debug)]
pub struct VersionConstraint(Vec<(&'static str, Version)>);

impl VersionConstraint {
    pub fn parse(text: &str) -> Option<Self> {
        let bound = |text: &str| {
            let (operator, version) =
                OPERATORS.iter().find_map(|sign| Some((*sign, text.trim().strip_prefix(sign)?)))?;
            Some((operator, Version::parse(version.trim_start())?))
        };
        text.split(',').map(bound).collect::<Option<_>>().map(Self)
    }

    pub fn allows(&self, version: &Version) -> bool {
        self.0.iter().all(|(operator, bound)| {
            let numbers = version.compare_numbers(bound, version.numbers.len().max(bound.numbers.len()));
            let order = numbers.then_with(|| version.compare_labels(bound));
            match *operator {
                "" | "=" => order.is_eq(),
                "!=" => order.is_ne(),
                // A range holds a pre-release only if it names one of the same version.
                _ if !version.is_release() && (bound.is_release() || numbers.is_ne()) => false,
                ">" => order.is_gt(),
                "<" => order.is_lt(),
                ">=" => order.is_ge(),
                "<=" => order.is_le(),
                _ => {
                    order.is_ge()
                        && version.is_release() == bound.is_release()
                        && version.compare_numbers(bound, bound.numbers.len() - 1).is_eq()
                }
            }
        })
    }
}

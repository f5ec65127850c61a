//! Compares the two consoles' answers, and finds the cause of each disagreement.

use std::fmt;

use crate::console::{Answer, Console};
use crate::generate::Expression;
use crate::listed;

/// How often Terraform is asked again before its answer counts as stable.
const REPEATS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    SameValue,
    BothRefuse,
    TerraformPanics,
    TerraformVaries,
    Listed(&'static str),
    Mismatch,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::SameValue => "the same value, type and marks",
            Self::BothRefuse => "an error in both",
            Self::TerraformPanics => "Terraform panics",
            Self::TerraformVaries => "Terraform's answer varies from run to run",
            Self::Listed(name) => return write!(out, "a listed difference, {name}"),
            Self::Mismatch => "MISMATCH",
        })
    }
}

pub struct Pair {
    pub terraform: Console,
    pub tfsh: Console,
}

struct Comparison<'a> {
    text: &'a str,
    theirs: Answer,
    ours: Answer,
}

impl Comparison<'_> {
    fn agreement(&self) -> Option<Verdict> {
        match self.theirs {
            Answer::Value { .. } if self.theirs == self.ours => Some(Verdict::SameValue),
            Answer::Error if self.theirs == self.ours => Some(Verdict::BothRefuse),
            _ => None,
        }
    }
}

impl Pair {
    fn compare<'a>(&self, texts: &[&'a str]) -> Vec<Comparison<'a>> {
        let answers = self.terraform.answers(texts).into_iter().zip(self.tfsh.answers(texts));
        texts.iter().zip(answers).map(|(text, (theirs, ours))| Comparison { text, theirs, ours }).collect()
    }

    pub fn judge(&self, batch: &[Expression]) -> Vec<Verdict> {
        let texts: Vec<&str> = batch.iter().map(|expression| expression.text.as_str()).collect();
        let judge_one = |(position, (whole, expression)): (usize, (Comparison, &Expression))| match whole.agreement() {
            Some(_) if position == 0 && !self.agrees_alone(&whole) => report(Verdict::Mismatch, &whole),
            Some(verdict) => verdict,
            None => {
                let parts: Vec<&str> = expression.parts.iter().map(String::as_str).collect();
                let innermost = self.compare(&parts).into_iter().find(|part| part.agreement().is_none());
                let culprit = innermost.unwrap_or(whole);
                report(self.cause(&culprit), &culprit)
            }
        };
        self.compare(&texts).into_iter().zip(batch).enumerate().map(judge_one).collect()
    }

    /// A check on the batching: the bare expression, in a run of its own, must fare as it did in the batch.
    fn agrees_alone(&self, batched: &Comparison) -> bool {
        let (theirs, ours) = (self.terraform.run(batched.text).output, self.tfsh.run(batched.text).output);
        theirs == ours && theirs.is_none() == (batched.theirs == Answer::Error)
    }

    fn cause(&self, Comparison { text, theirs, ours }: &Comparison) -> Verdict {
        let panics = |errors: &str| errors.to_lowercase().contains("panic");
        let errors_alone = self.terraform.run(text).errors;
        match (theirs, ours) {
            (_, Answer::Failure(_)) => Verdict::Mismatch,
            (Answer::Failure(errors), _) if panics(errors) => Verdict::TerraformPanics,
            (Answer::Error, _) if panics(&errors_alone) => Verdict::TerraformPanics,
            _ if self.terraform.answers(&[*text; REPEATS]).iter().any(|again| again != theirs) => {
                Verdict::TerraformVaries
            }
            _ => listed::difference(text, theirs, &errors_alone, ours).map_or(Verdict::Mismatch, Verdict::Listed),
        }
    }
}

fn report(verdict: Verdict, Comparison { text, theirs, ours }: &Comparison) -> Verdict {
    let line = |answer: &Answer| match answer {
        Answer::Value { probes, ty } => format!("{ty} {probes}").split_whitespace().collect::<Vec<_>>().join(" "),
        Answer::Error => "an error".to_owned(),
        Answer::Failure(errors) => errors.split_whitespace().take(40).collect::<Vec<_>>().join(" "),
    };
    println!("{verdict}: {text}\n  terraform: {}\n  tfsh:      {}", line(theirs), line(ours));
    verdict
}

//! Verdicts as the document that `terraform test -junit-xml` writes.

use std::io;
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesCData, BytesDecl, Event};

use crate::diagnostic::Diagnostic;
use crate::shell::style::escaped;
use crate::suite::{FileReport, RunReport, Summary, Verdict};

type Xml = Writer<Vec<u8>>;

pub fn document(reports: &[FileReport]) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").write_inner_content(|xml| reports.iter().try_for_each(|file| suite(xml, file)))?;
    Ok([xml.into_inner(), b"\n".to_vec()].concat())
}

fn suite(xml: &mut Xml, file: &FileReport) -> io::Result<()> {
    let summary = Summary::of([file]);
    let counts = [
        ("tests", file.runs.len()),
        ("skipped", summary.count(Verdict::Skip) + summary.count(Verdict::Undecided)),
        ("failures", summary.count(Verdict::Fail)),
        ("errors", summary.count(Verdict::Error)),
    ];
    let counts = counts.map(|(name, count)| (name, count.to_string()));
    let element = xml.create_element("testsuite").with_attribute(("name", &*legal(&file.path)));
    element.with_attributes(counts.iter().map(|(name, count)| (*name, count.as_str()))).write_inner_content(|xml| {
        file.runs.iter().try_for_each(|run| case(xml, file, run))?;
        if file.diagnostics.is_empty() { Ok(()) } else { reasons(xml, "system-err", None, &file.diagnostics) }
    })?;
    Ok(())
}

fn case(xml: &mut Xml, file: &FileReport, run: &RunReport) -> io::Result<()> {
    let mut element =
        xml.create_element("testcase").with_attributes([("name", &*run.name), ("classname", &*legal(&file.path))]);
    if let Some((started, elapsed)) = run.time {
        let (time, started) = (format!("{:.6}", elapsed.as_secs_f64()), timestamp(started) + "Z");
        element = element.with_attributes([("time", &*time), ("timestamp", &*started)]);
    }
    let first = || run.diagnostics.first().map(Diagnostic::summary).unwrap_or_default().to_owned();
    let (tag, message) = match (run.verdict, run.failures.as_slice()) {
        (Verdict::Pass, _) => return element.write_empty().map(drop),
        (Verdict::Skip, _) => ("skipped", "Something that this run needs ended in an error".to_owned()),
        (Verdict::Undecided, _) => ("skipped", first()),
        (Verdict::Error, _) => ("error", "Encountered an error".to_owned()),
        (Verdict::Fail, []) => ("failure", first()),
        (Verdict::Fail, all @ [message, others @ ..]) => {
            let more = if others.is_empty() { "" } else { ", including" };
            ("failure", format!("{} of {} assertions failed{more}: {message}", all.len(), run.assertions))
        }
    };
    element.write_inner_content(|xml| reasons(xml, tag, Some(&message), &run.diagnostics)).map(drop)
}

fn reasons(xml: &mut Xml, tag: &str, message: Option<&str>, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let text = legal(&diagnostics.iter().map(|diagnostic| format!("\n{diagnostic}\n")).collect::<String>());
    let message = message.map(|message| legal(message).replace('\n', " "));
    let element = xml.create_element(tag).with_attributes(message.as_deref().map(|message| ("message", message)));
    element.write_inner_content(|xml| {
        BytesCData::escaped(&text).try_for_each(|piece| xml.write_event(Event::CData(piece)))
    })?;
    Ok(())
}

/// XML has no way to write most control characters, or these two.
fn legal(text: &str) -> String {
    escaped(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// To the second, in UTC, and without the zone.
pub fn timestamp(time: Duration) -> String {
    format!("{:?}", chrono::DateTime::from_timestamp(time.as_secs() as i64, 0).unwrap_or_default().naive_utc())
}

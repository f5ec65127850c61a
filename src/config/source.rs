//! A module call's `source`, in a form in which two spellings of one source are equal.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::files::join;

const LOCAL_STARTS: [&str; 4] = ["./", "../", ".\\", "..\\"];
/// These look like registries in a source, but hold Git repositories.
const GIT_HOSTS: [&str; 2] = ["github.com", "bitbucket.org"];
const ESCAPED_IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Debug, PartialEq, Eq)]
pub enum ModuleSource {
    Local(String),
    /// `package` is `namespace/name/system`.
    Registry {
        host: Option<String>,
        package: String,
        subfolder: String,
    },
    /// `method` is what comes before `::`.
    Remote {
        method: Option<String>,
        url: String,
        query: String,
        subfolder: String,
    },
}

impl ModuleSource {
    /// `None` if Terraform would not know where to look.
    pub fn parse(text: &str) -> Option<Self> {
        if LOCAL_STARTS.iter().any(|start| text.starts_with(start)) {
            return Some(Self::Local(text.to_owned()));
        }
        let (path, query) = text.split_once('?').map_or((text, None), |(path, query)| (path, Some(query)));
        let after_scheme = path.find("://").map_or(0, |position| position + "://".len());
        let (package, subfolder) =
            path.split_at(path[after_scheme..].find("//").map_or(path.len(), |at| after_scheme + at));
        let subfolder = subfolder.strip_prefix("//").filter(|path| !path.is_empty());
        let subfolder = subfolder.map(|path| join(".", path)).unwrap_or_default();
        if subfolder.starts_with("../") {
            return None;
        }
        let registry = if query.is_none() { Self::in_registry(package, &subfolder) } else { None };
        registry.or_else(|| Self::remote(package, query.unwrap_or_default(), &subfolder))
    }

    fn in_registry(package: &str, subfolder: &str) -> Option<Self> {
        let (host, namespace, name, system) = match package.split('/').collect::<Vec<_>>()[..] {
            [namespace, name, system] => (None, namespace, name, system),
            [host, namespace, name, system] => {
                (Some(host.trim_end_matches(":443").to_lowercase()), namespace, name, system)
            }
            _ => return None,
        };
        let is_word =
            |word: &str, allowed: fn(char) -> bool| (1..=64).contains(&word.len()) && word.chars().all(allowed);
        let is_name = |name: &str| {
            is_word(name, |c| c.is_ascii_alphanumeric() || "-_".contains(c)) && name.trim_matches(['-', '_']) == name
        };
        let is_system = is_word(system, |c| c.is_ascii_lowercase() || c.is_ascii_digit());
        (host.as_deref().is_none_or(is_registry_host) && is_name(namespace) && is_name(name) && is_system).then(|| {
            Self::Registry { host, package: format!("{namespace}/{name}/{system}"), subfolder: subfolder.to_owned() }
        })
    }

    fn remote(package: &str, query: &str, subfolder: &str) -> Option<Self> {
        let forced = package.split_once("::").filter(|(method, _)| method.chars().all(|c| c.is_ascii_alphanumeric()));
        let address = forced.map_or(package, |(_, rest)| rest);
        let (method, url, inner) = expand_shorthand(address)?;
        Some(Self::Remote {
            method: forced.map(|(method, _)| method).or(method).map(str::to_owned),
            url,
            query: if address.starts_with("git@") { tidy_query(query) } else { query.to_owned() },
            subfolder: if inner.is_empty() { subfolder.to_owned() } else { join(inner, subfolder) },
        })
    }
}

/// In the order of its names, and escaped anew.
fn tidy_query(query: &str) -> String {
    let escape = |text: &str| {
        let bytes: Vec<u8> = percent_decode_str(&text.replace('+', " ")).collect();
        percent_encode(&bytes, ESCAPED_IN_QUERY).to_string().replace("%20", "+")
    };
    let pairs = query.split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by_key(|(name, _)| *name);
    pairs.iter().map(|(name, value)| format!("{}={}", escape(name), escape(value))).collect::<Vec<_>>().join("&")
}

fn is_registry_host(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
    name.contains('.') && name.split('.').all(is_label) && !GIT_HOSTS.contains(&host)
}

/// The method and URL that an address stands for, and the folder that it names inside the package.
fn expand_shorthand(address: &str) -> Option<(Option<&'static str>, String, &str)> {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    let repository = |path: &str| format!("https://{}.git", path.strip_suffix(".git").unwrap_or(path));
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    Some(match host {
        _ if address.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme)) => (None, address.to_owned(), ""),
        "" if !path.is_empty() => (None, format!("file://{address}"), ""),
        "github.com" => {
            let (owner, rest) = path.split_once('/')?;
            let (name, inner) = rest.split_once('/').unwrap_or((rest, ""));
            (Some("git"), repository(&format!("{host}/{owner}/{name}")), inner)
        }
        "bitbucket.org" if address != host => (Some("git"), repository(address), ""),
        _ if host.starts_with("git@") => {
            let (login, path) = address.split_once(':').filter(|(_, path)| !path.is_empty())?;
            (Some("git"), format!("ssh://{login}/{}", path.strip_prefix('/').unwrap_or(path)), "")
        }
        _ if host.ends_with("googleapis.com") && path.split('/').count() >= 4 => {
            (Some("gcs"), format!("https://www.googleapis.com/storage/{}", path.split_once('/')?.1), "")
        }
        _ => {
            let url = match host
                .strip_suffix(".amazonaws.com")
                .filter(|_| address != host)?
                .split('.')
                .collect::<Vec<_>>()[..]
            {
                [region] => format!("https://{region}.amazonaws.com/{path}"),
                [bucket, region] => format!("https://{region}.amazonaws.com/{bucket}/{path}"),
                [bucket, "s3", region] => format!("https://s3.{region}.amazonaws.com/{bucket}/{path}"),
                _ => return None,
            };
            (Some("s3"), url, "")
        }
    })
}

//! Keeps the password of a URL on the command line out of errors, wherever the URL was put.

use std::env;
use std::ffi::OsString;

use clap::Parser;

use crate::printable::printable;
use crate::store::display_name;
use crate::store::location::is_url;

/// The URL that an argument is, or that it gives as in `--store=URL`.
fn url_in(argument: &OsString) -> Option<String> {
    let text = argument.to_string_lossy();
    let value = text.strip_prefix("--").and_then(|option| Some(option.split_once('=')?.1));
    [value.unwrap_or(&text), &text].into_iter().find(|text| is_url(text)).map(str::to_owned)
}

/// A message for the terminal, without the passwords of the URLs among the arguments.
pub fn hidden_in(message: &str) -> String {
    let mut urls: Vec<_> = env::args_os().filter_map(|argument| url_in(&argument)).collect();
    // One URL may be the start of another.
    urls.sort_by_key(|url| std::cmp::Reverse(url.len()));
    let hidden = urls.iter().fold(message.to_owned(), |message, url| {
        let quoted = |text: &str| format!("{text:?}");
        let name = display_name(url);
        message.replace(url, &name).replace(&quoted(url), &quoted(&name))
    });
    printable(&hidden).into_owned()
}

/// Like `T::parse`. clap quotes what it refuses, whole or in pieces, so the error that is shown comes
/// from arguments without their passwords.
pub fn parse_arguments<T: Parser>() -> T {
    // No shell on Windows expands `*.amlog`.
    T::try_parse_from(wild::args_os()).unwrap_or_else(|error| {
        let hidden = env::args_os().map(|argument| match url_in(&argument) {
            Some(url) => argument.to_string_lossy().replace(&url, &display_name(&url)).into(),
            None => argument,
        });
        T::try_parse_from(hidden).err().unwrap_or_else(|| clap::Error::new(error.kind())).exit()
    })
}

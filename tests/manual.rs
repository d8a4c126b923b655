//! The manual's pages and the packaged files hold together. `docs/doctests.rs` runs their examples.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag};

const CRATES: [&str; 4] = ["fsm-explore", "fsm-inspect", "fsm-macros", "fsm-runtime"];

fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn pages_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md"))
}

/// The files that a page links to. A link without a definition gives its own label, which is no file.
fn linked_files(page: &Path) -> Vec<String> {
    let text = read(page);
    let undefined = |link: BrokenLink| Some((link.reference.to_string().into(), "".into()));
    let events =
        Parser::new_with_broken_link_callback(&text, Options::ENABLE_TABLES, Some(undefined));
    let addresses = events.filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    addresses
        .filter_map(|address| address.split('#').next().map(str::to_owned))
        .filter(|file| !file.is_empty() && !file.contains("://"))
        .collect()
}

#[test]
fn every_link_leads_to_a_file() {
    let folders = [".", "docs", "examples/tower-defence", "fsm-runtime/manual"];
    let mut broken = Vec::new();
    for page in folders.into_iter().flat_map(pages_in) {
        let files = linked_files(&page).into_iter();
        let missing = files.filter(|file| !page.parent().unwrap().join(file).exists());
        broken.extend(missing.map(|file| format!("{}: {file}", page.display())));
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn every_page_is_in_the_rustdoc_and_the_readme() {
    let module = read("fsm-runtime/src/manual.rs");
    let (_, list) = module.rsplit_once("pages! {").unwrap();
    // The syntax sheet is the documentation of `fsm!` itself.
    let in_rustdoc: BTreeSet<_> = list.split_whitespace().chain(["syntax"]).collect();
    let in_readme = linked_files(Path::new("README.md"));
    for page in pages_in("fsm-runtime/manual") {
        let name = page.file_stem().unwrap().to_str().unwrap();
        assert!(in_rustdoc.contains(name), "manual.rs lacks {name}");
        let is_linked = in_readme.iter().any(|file| Path::new(file) == page);
        assert!(is_linked, "README.md lacks {name}");
    }
}

/// No doctest runs it there, as this package is built without the explorer.
#[test]
fn the_readmes_explorer_is_the_manuals() {
    let readme = read("README.md");
    let (_, rest) = readme.split_once("```rust,ignore\nlet found").unwrap();
    let (example, _) = rest.split_once("```").unwrap();
    assert!(read("fsm-runtime/manual/exploring.md").contains(example));
}

#[test]
fn a_crates_readme_stands_alone() {
    for name in CRATES {
        let readme = Path::new(name).join("README.md");
        assert_eq!(linked_files(&readme), [""; 0], "in {name}");
    }
}

/// They are copies because a clone without symlinks, as on Windows, would turn links into stubs.
#[test]
fn each_crate_has_a_copy_of_the_licences() {
    for name in CRATES {
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            let copy = Path::new(name).join(licence);
            assert!(!copy.is_symlink(), "{name}/{licence} is a symlink");
            assert!(read(copy) == read(licence), "{name}/{licence} differs");
        }
    }
}

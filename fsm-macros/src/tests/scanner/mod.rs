//! The scanner against syn's full parser, on random Rust and on the source of our dependencies.

mod generate;
mod meaning;

use std::path::{Path, PathBuf};
use std::process::Command;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};

use crate::rust::extent::Setting;
use crate::rust::token::{self, Code, Token};
use crate::rust::{Cursor, statements, types};

fn read(code: impl ToTokens) -> Vec<Token> {
    token::read(code.into_token_stream().into_iter())
}

/// Checks that each piece of syn's tree ends where the scanner says.
#[derive(Default)]
struct Extents {
    checked: usize,
}

impl Extents {
    fn check(
        &mut self,
        piece: &dyn ToTokens,
        after: TokenStream,
        scan: impl for<'a> Fn(&mut Cursor<'a>) -> Code<'a>,
    ) {
        let (length, tokens) = (read(piece).len(), read(quote!(#piece #after)));
        let found = scan(&mut Cursor::new(&tokens)).len();
        assert_eq!(found, length, "{}", quote!(#piece #after));
        self.checked += 1;
    }

    fn condition(&mut self, condition: &syn::Expr) {
        self.check(condition, quote!({} a), |input| {
            input.expression(Setting::Condition)
        });
    }
}

impl Visit<'_> for Extents {
    fn visit_expr(&mut self, expr: &syn::Expr) {
        self.check(expr, quote!(, a > b | c), |input| {
            input.expression(Setting::Free)
        });
        self.check(expr, quote!(=> a), |input| input.expression(Setting::Free));
        match expr {
            syn::Expr::If(it) => self.condition(&it.cond),
            syn::Expr::While(it) => self.condition(&it.cond),
            syn::Expr::Match(it) => self.condition(&it.expr),
            syn::Expr::ForLoop(it) => self.condition(&it.expr),
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_type(&mut self, ty: &syn::Type) {
        self.check(ty, quote!(= a), |input| input.ty());
        assert!(types::is_type(&read(ty)), "{}", quote!(#ty));
        visit::visit_type(self, ty);
    }

    fn visit_pat(&mut self, pattern: &syn::Pat) {
        if !matches!(pattern, syn::Pat::Type(_) | syn::Pat::Guard(_)) {
            self.check(pattern, quote!(if a), |input| input.pattern());
            meaning::check_pattern(pattern);
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        assert!(
            read(&variant.fields).iter().all(types::is_payload),
            "{}",
            quote!(#variant)
        );
        visit::visit_variant(self, variant);
    }

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        assert!(
            types::is_attribute(&read(&attribute.meta)),
            "{}",
            quote!(#attribute)
        );
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let list = &block.stmts;
        let lengths: Vec<_> = list.iter().map(|statement| read(statement).len()).collect();
        let found: Vec<_> = statements::split(&read(quote!(#(#list)*)))
            .map(<[_]>::len)
            .collect();
        assert_eq!(found, lengths, "{}", quote!(#block));
        meaning::check_returns(block);
        visit::visit_block(self, block);
    }
}

#[test]
fn random_rust_is_read_as_syn_reads_it() {
    let (mut extents, mut valid, mut targets) = (Extents::default(), 0, 0);
    for seed in 0..3000 {
        let code = generate::block(2 + seed % 3, &mut fastrand::Rng::with_seed(seed as u64));
        let Ok(block) = syn::parse_str::<syn::Block>(&code) else {
            continue;
        };
        extents.visit_block(&block);
        meaning::check_uses(&block);
        targets += meaning::check_targets(&block);
        valid += 1;
    }
    assert!(
        valid > 1500 && targets > 500,
        "{valid} blocks, {targets} targets"
    );
}

#[test]
fn our_dependencies_are_read_as_syn_reads_them() {
    let mut extents = Extents::default();
    for folder in source_folders(&["prettyplease", "proc-macro2", "quote", "syn"]) {
        for file in std::fs::read_dir(folder).unwrap() {
            let path = file.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "rs") {
                extents
                    .visit_file(&syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap());
            }
        }
    }
    assert!(extents.checked > 50_000, "{}", extents.checked);
}

/// Asks Cargo where the `src` of each package is.
fn source_folders(packages: &[&str]) -> Vec<PathBuf> {
    let cargo = |arguments: &[&str]| {
        let output = Command::new(env!("CARGO"))
            .args(arguments)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    };
    let version = cargo(&["-vV"]);
    let host = version
        .lines()
        .find_map(|line| line.strip_prefix("host: "))
        .unwrap();
    let metadata = cargo(&["metadata", "--format-version=1", "--filter-platform", host]);
    let metadata: serde_json::Value = serde_json::from_str(&metadata).unwrap();
    let folder = |name: &&str| {
        let mut all = metadata["packages"].as_array().unwrap().iter();
        let package = all.rfind(|package| package["name"] == *name).unwrap();
        Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src")
    };
    packages.iter().map(folder).collect()
}

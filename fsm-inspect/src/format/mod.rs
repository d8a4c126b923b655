//! The bytes that a game's threads write, and that the store and a recording hold.
//!
//! A file is blocks, a block is frames, and the frame of a call is notes. Numbers are
//! little-endian. To change the meaning of any byte, raise [`file::VERSION`] and keep reading the
//! old one.

pub mod file;
pub mod frame;
pub mod note;

/// Takes values from the front of some bytes. Each method gives `None` if they run out.
#[derive(Clone)]
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        let (first, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(first)
    }

    fn u8(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn f64(&mut self) -> Option<f64> {
        self.array().map(f64::from_le_bytes)
    }

    /// One of `values`, by its place among them.
    fn one_of<T: Copy>(&mut self, values: &[T]) -> Option<T> {
        values.get(usize::from(self.u8()?)).copied()
    }

    fn text(&mut self) -> Option<&'a str> {
        let length = self.u16()?;
        std::str::from_utf8(self.bytes(length.into())?).ok()
    }

    fn rest_as_text(&self) -> Option<&'a str> {
        std::str::from_utf8(self.0).ok()
    }
}

/// Appends `parts` with one check of the capacity. `N` is the sum of their lengths.
#[inline(always)]
fn put<const N: usize>(out: &mut Vec<u8>, parts: &[&[u8]]) {
    let (mut bytes, mut at) = ([0; N], 0);
    for part in parts {
        bytes[at..at + part.len()].copy_from_slice(part);
        at += part.len();
    }
    debug_assert_eq!(at, N);
    out.extend_from_slice(&bytes);
}

fn put_text(out: &mut Vec<u8>, text: &str) {
    let text = prefix(text, u16::MAX.into());
    out.extend_from_slice(&(text.len() as u16).to_le_bytes());
    out.extend_from_slice(text.as_bytes());
}

/// As much of `text` as fits in `most` bytes.
pub fn prefix(text: &str, most: usize) -> &str {
    let ends = (0..=most.min(text.len())).rev();
    ends.filter_map(|end| text.get(..end)).next().unwrap_or("")
}

/// Declares an enum that is written as one byte, its variant's place. New variants go last.
macro_rules! byte_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[allow(missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}
use byte_enum;

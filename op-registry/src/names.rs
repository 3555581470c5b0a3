//! Looks up an op's index by its name.
//!
//! A library's map calls `memcmp` and a general hash. With `foldhash`, `hashbrown` or `rustc-hash`,
//! look-up and mapping take 2 to 3 ns more per op, or a quarter (`benches/mapping.rs`).

/// Open addressing. A bucket holds enough of its name that most look-ups compare no strings.
pub(crate) struct NameTable {
    buckets: Box<[Bucket]>,
    shift: u32,
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    ends: [u64; 2],
    length: u32,
    /// The index plus one; zero in a free bucket.
    index: u32,
}

/// The most bytes that [`ends`] holds in full.
const WHOLE: usize = 16;
const MIX: u64 = 0x9e37_79b9_7f4a_7c15;

/// The first and the last bytes of a name.
#[inline]
fn ends(name: &[u8]) -> [u64; 2] {
    if let (Some(head), Some(tail)) = (name.first_chunk(), name.last_chunk()) {
        [u64::from_le_bytes(*head), u64::from_le_bytes(*tail)]
    } else if let (Some(head), Some(tail)) = (name.first_chunk(), name.last_chunk()) {
        [
            u32::from_le_bytes(*head).into(),
            u32::from_le_bytes(*tail).into(),
        ]
    } else {
        let byte = |at: usize| name.get(at).map_or(0, |&byte| u64::from(byte));
        [
            byte(0) | byte(name.len() / 2) << 8,
            byte(name.len().wrapping_sub(1)),
        ]
    }
}

impl Bucket {
    #[inline(always)]
    fn has(&self, ends: [u64; 2], length: usize) -> bool {
        (self.ends[0] ^ ends[0])
            | (self.ends[1] ^ ends[1])
            | (u64::from(self.length) ^ length as u64)
            == 0
    }
}

impl NameTable {
    pub(crate) fn with_capacity(names: usize) -> Self {
        let size = (names + names / 2).max(1024).next_power_of_two();
        Self {
            buckets: vec![Bucket::default(); size].into(),
            shift: 64 - size.trailing_zeros(),
        }
    }

    /// The bucket that holds `name`, or the free one where it belongs.
    #[inline]
    fn probe<'a>(&self, name: &str, ends: [u64; 2], name_at: impl Fn(usize) -> &'a str) -> usize {
        let middle = name
            .as_bytes()
            .get(8..name.len().saturating_sub(1))
            .filter(|_| name.len() > WHOLE)
            .unwrap_or_default();
        let fold = |hash: u64, word: &[u8; 8]| {
            hash.wrapping_mul(MIX).rotate_left(32) ^ u64::from_le_bytes(*word)
        };
        let mut at = self.home([middle.as_chunks().0.iter().fold(ends[0], fold), ends[1]]);
        loop {
            let bucket = &self.buckets[at];
            let same_ends = bucket.has(ends, name.len());
            if bucket.index == 0
                || same_ends && (name.len() <= WHOLE || name_at(bucket.index as usize - 1) == name)
            {
                return at;
            }
            at = (at + 1) & (self.buckets.len() - 1);
        }
    }

    /// `name_at` gives the name of an index that was inserted.
    #[inline(always)]
    pub(crate) fn get<'a>(&self, name: &str, name_at: impl Fn(usize) -> &'a str) -> Option<usize> {
        let ends = ends(name.as_bytes());
        match self.buckets.get(self.home(ends)) {
            Some(bucket) if bucket.has(ends, name.len()) && name.len() <= WHOLE => {
                (bucket.index as usize).checked_sub(1)
            }
            _ => self.search(name, &name_at),
        }
    }

    /// Where a short name belongs.
    #[inline(always)]
    fn home(&self, ends: [u64; 2]) -> usize {
        ((ends[0].wrapping_mul(MIX).rotate_left(32) ^ ends[1]).wrapping_mul(MIX) >> self.shift)
            as usize
    }

    #[inline(never)]
    fn search<'a>(&self, name: &str, name_at: &dyn Fn(usize) -> &'a str) -> Option<usize> {
        let bucket = &self.buckets[self.probe(name, ends(name.as_bytes()), name_at)];
        (bucket.index as usize).checked_sub(1)
    }

    /// Adds a name, or gives the index that it already has.
    pub(crate) fn insert<'a>(
        &mut self,
        name: &str,
        index: usize,
        name_at: impl Fn(usize) -> &'a str,
    ) -> Option<usize> {
        let ends = ends(name.as_bytes());
        let bucket = &mut self.buckets[self.probe(name, ends, name_at)];
        let known = (bucket.index as usize).checked_sub(1);
        if known.is_none() {
            *bucket = Bucket {
                ends,
                length: name.len() as u32,
                index: index as u32 + 1,
            };
        }
        known
    }
}

#[cfg(test)]
mod tests {
    use super::NameTable;

    fn table_of(names: &[String]) -> NameTable {
        let mut table = NameTable::with_capacity(names.len());
        for (index, name) in names.iter().enumerate() {
            assert_eq!(table.insert(name, index, |at| &names[at]), None, "{name}");
        }
        table
    }

    #[test]
    fn names_that_share_their_ends_stay_apart() {
        let cases = [
            ("", "\0"),
            ("a", "aa"),
            ("abc", "axc"),
            ("aaaa", "aaaaa"),
            ("aaaaaaaa", "aaaaaaaaa"),
            ("sixteen_bytes_ab", "sixteen_Bytes_ab"),
            ("fused_op_a_with_bias", "fused_op_b_with_bias"),
            (
                "a_long_name_that_differs_1_far_inside",
                "a_long_name_that_differs_2_far_inside",
            ),
        ];
        for (known, other) in cases {
            let table = table_of(&[known.into()]);
            let found = [known, other].map(|name| table.get(name, |_| known));
            assert_eq!(found, [Some(0), None], "{known:?}");
        }
    }

    #[test]
    fn a_full_table_finds_every_name_and_refuses_it_again() {
        let name = |n: usize| format!("{0}{n}{0}", "_".repeat(n % 12));
        let names: Vec<_> = (0..2730).map(name).collect();
        let mut table = table_of(&names);
        for (index, name) in names.iter().enumerate() {
            assert_eq!(table.get(name, |at| &names[at]), Some(index));
            assert_eq!(table.insert(name, 0, |at| &names[at]), Some(index));
        }
    }
}

//! Comparing and looking up short names, without a call to `memcmp` or a general hash.

/// Open addressing. A slot holds enough of its name that most look-ups compare no strings.
pub(crate) struct NameTable {
    slots: Box<[Slot]>,
    shift: u32,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    ends: [u64; 2],
    length: u32,
    /// The index plus one; zero in a free slot.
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

#[inline(always)]
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    a.len() == b.len()
        && ends(a) == ends(b)
        && (a.len() <= WHOLE
            || a[8..]
                .as_chunks::<8>()
                .0
                .iter()
                .eq(b[8..].as_chunks::<8>().0))
}

impl Slot {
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
            slots: vec![Slot::default(); size].into(),
            shift: 64 - size.trailing_zeros(),
        }
    }

    /// The slot that holds `name`, or the free one where it belongs.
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
            let slot = &self.slots[at];
            let same_ends = slot.has(ends, name.len());
            if slot.index == 0
                || same_ends && (name.len() <= WHOLE || name_at(slot.index as usize - 1) == name)
            {
                return at;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// `name_at` gives the name of an index that was inserted.
    #[inline(always)]
    pub(crate) fn get<'a>(&self, name: &str, name_at: impl Fn(usize) -> &'a str) -> Option<usize> {
        let ends = ends(name.as_bytes());
        match self.slots.get(self.home(ends)) {
            Some(slot) if slot.has(ends, name.len()) && name.len() <= WHOLE => {
                (slot.index as usize).checked_sub(1)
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
        let slot = &self.slots[self.probe(name, ends(name.as_bytes()), name_at)];
        (slot.index as usize).checked_sub(1)
    }

    /// Adds a name, or gives the index that it already has.
    pub(crate) fn insert<'a>(
        &mut self,
        name: &str,
        index: usize,
        name_at: impl Fn(usize) -> &'a str,
    ) -> Option<usize> {
        let ends = ends(name.as_bytes());
        let slot = &mut self.slots[self.probe(name, ends, name_at)];
        let known = (slot.index as usize).checked_sub(1);
        if known.is_none() {
            *slot = Slot {
                ends,
                length: name.len() as u32,
                index: index as u32 + 1,
            };
        }
        known
    }
}

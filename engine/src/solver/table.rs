//! Proven bounds, in a table that threads share without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use kado_rules::simd::Kernel;

/// A 128-bit hash. A bucket is picked by some of its bits and checked against 64 others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Key(u128);

/// The first fractional bits of the square roots of the primes from 2 to 29.
const SALT: [u64; 10] = [
    0x6a09_e667_f3bc_c908,
    0xbb67_ae85_84ca_a73b,
    0x3c6e_f372_fe94_f82b,
    0xa54f_f53a_5f1d_36f1,
    0x510e_527f_ade6_82d1,
    0x9b05_688c_2b3e_6c1f,
    0x1f83_d9ab_fb41_bd6b,
    0x5be0_cd19_137e_2179,
    0xcbbb_9d5d_c105_9ed8,
    0x629a_292a_367c_d507,
];

#[inline(always)]
fn product(a: u64, b: u64, salt: usize) -> u128 {
    u128::from(a.wrapping_add(SALT[salt])) * u128::from(b.wrapping_add(SALT[salt + 1]))
}

impl Key {
    /// The NH hash of two planes and a word.
    #[inline(always)]
    pub fn new(a: [u64; 4], b: [u64; 4], word: u64) -> Self {
        Self(
            (0..4).fold(product(word, 0, 8), |sum, i| sum.wrapping_add(product(a[i], b[i], 2 * i))),
        )
    }

    /// The key of an ordered pair and a flag.
    #[inline(always)]
    pub fn against(self, other: Self, flag: bool) -> Self {
        let turned = other.0.wrapping_mul(u128::from(SALT[1]));
        Self(self.0.wrapping_add(turned).wrapping_add(u128::from(flag)))
    }

    /// One of two independent 64-bit digests.
    #[inline(always)]
    fn digest(self, which: usize) -> u64 {
        let mixed = product(self.0 as u64, (self.0 >> 64) as u64, 2 + 2 * which);
        mixed as u64 ^ (mixed >> 64) as u64
    }

    /// A number below `count`.
    #[inline(always)]
    pub fn slot(self, count: usize) -> usize {
        ((u128::from(self.digest(0)) * count as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn check(self) -> u64 {
        self.digest(1)
    }
}

/// What is proven of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub lower: i32,
    pub upper: i32,
    /// The bits of a move that achieves `lower`, or 0.
    pub best: u16,
    /// The binary logarithm of the nodes that the proof took. Cheap entries give way first.
    pub work: u8,
}

impl Entry {
    /// Beyond any value: 89 squares and a bonus of 20.
    pub const LIMIT: i32 = 110;
    pub const UNKNOWN: Self = Self { lower: -Self::LIMIT, upper: Self::LIMIT, best: 0, work: 0 };

    /// What a test against `target` has shown, if it returned `value` after `nodes`.
    #[inline(always)]
    pub fn tested(target: i32, value: i32, best: u16, nodes: u64) -> Self {
        let work = (nodes | 1).ilog2() as u8;
        if value >= target {
            Self { lower: value, best, work, ..Self::UNKNOWN }
        } else {
            Self { upper: value, work, ..Self::UNKNOWN }
        }
    }

    /// The bound that decides whether the value is at least `target`, if one does.
    #[inline(always)]
    pub fn decides(self, target: i32) -> Option<i32> {
        if self.lower >= target {
            Some(self.lower)
        } else {
            (self.upper < target).then_some(self.upper)
        }
    }

    #[inline(always)]
    fn merged(self, other: Self) -> Self {
        Self {
            lower: self.lower.max(other.lower),
            upper: self.upper.min(other.upper),
            best: if other.lower > self.lower { other.best } else { self.best },
            work: self.work.max(other.work),
        }
    }

    /// The era is above the work, so the least word of a bucket is the one to replace.
    #[inline(always)]
    fn pack(self, era: u32) -> u64 {
        u64::from(era) << 40
            | u64::from(self.work) << 32
            | u64::from(self.best) << 16
            | u64::from(self.upper as u8) << 8
            | u64::from(self.lower as u8)
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        Self {
            lower: (word as i8).into(),
            upper: ((word >> 8) as i8).into(),
            best: (word >> 16) as u16,
            work: (word >> 32) as u8,
        }
    }
}

/// Words in a bucket: four entries, in one cache line.
const BUCKET: usize = 8;

/// An entry is a word of data, and that word XOR its check, so a torn write matches no key.
pub(super) struct Table {
    words: Box<[AtomicU64]>,
    /// The first word on a cache line's edge. Asking the allocator for that alignment would make
    /// it write the zeros at once.
    first: usize,
    buckets: usize,
    /// Entries of earlier eras count as empty.
    era: u32,
}

impl Table {
    /// A table of `bytes`, or of as many as the system grants.
    pub fn new(bytes: usize) -> Self {
        let buckets = (bytes / (8 * BUCKET)).max(1);
        match bytemuck::try_zeroed_slice_box::<AtomicU64>((buckets + 1) * BUCKET) {
            Ok(words) => {
                let first = words.as_ptr().addr().wrapping_neg() / 8 % BUCKET;
                Self { words, first, buckets, era: 1 }
            }
            Err(()) => Self::new(bytes / 2),
        }
    }

    pub fn clear(&mut self) {
        self.era += 1;
        if self.era == 1 << 24 {
            *self = Self::new(self.buckets * 8 * BUCKET);
        }
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &[[AtomicU64; 2]] {
        self.words[self.first + key.slot(self.buckets) * BUCKET..][..BUCKET].as_chunks().0
    }

    #[inline(always)]
    pub fn prefetch<K: Kernel>(&self, kernel: K, key: Key) {
        kernel.prefetch(&self.bucket(key)[0]);
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Entry {
        let check = key.check();
        for [data, seal] in self.bucket(key) {
            let word = data.load(Relaxed);
            if word ^ seal.load(Relaxed) == check && word >> 40 == u64::from(self.era) {
                return Entry::unpack(word);
            }
        }
        Entry::UNKNOWN
    }

    /// Adds `entry` to what is known of `key`.
    #[inline(always)]
    pub fn put(&self, key: Key, mut entry: Entry) {
        let (check, bucket) = (key.check(), self.bucket(key));
        let (mut victim, mut least) = (0, u64::MAX);
        for (index, [data, seal]) in bucket.iter().enumerate() {
            let word = data.load(Relaxed);
            if word >> 40 != u64::from(self.era) {
                // A bucket fills from the front, so the rest is empty too.
                victim = index;
                break;
            }
            if word ^ seal.load(Relaxed) == check {
                entry = Entry::unpack(word).merged(entry);
                victim = index;
                break;
            }
            if word < least {
                (victim, least) = (index, word);
            }
        }
        let word = entry.pack(self.era);
        bucket[victim][0].store(word, Relaxed);
        bucket[victim][1].store(word ^ check, Relaxed);
    }
}

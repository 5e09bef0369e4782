//! How fast fill moves, and how it is shared out in whole units.

/// The fill that crosses a face in one tick, under a head in units of fill. A head of 28 cells moves one.
pub(super) fn rate(head: i64, fluidity: u32) -> u64 {
    let runny = (head.min(1 << 22) as f32).sqrt() as u64 * 3;
    ((runny * u64::from(fluidity)) >> 16).clamp(1, head as u64)
}

/// Deals `total` among claims that sum to `claimed`: whole amounts, none above its claim, with none left.
#[derive(Clone, Copy, Default)]
pub(super) struct Dealer {
    total: u64,
    claimed: u64,
    carry: u64,
}

impl Dealer {
    pub fn new(total: u64, claimed: u64, roll: u64) -> Self {
        Self { total, claimed, carry: roll % claimed.max(1) }
    }

    pub fn deal(&mut self, claim: u64) -> u64 {
        if self.total == self.claimed || claim == 0 {
            return claim;
        }
        let due = self.carry + claim * self.total;
        self.carry = due % self.claimed;
        due / self.claimed
    }

    /// A dealer for the next claims, which sum to `claims`. This one goes on after them.
    pub fn split(&mut self, claims: u64) -> Self {
        let next = *self;
        self.deal(claims);
        next
    }
}

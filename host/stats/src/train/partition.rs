//! Sets that can be joined: a union-find.

pub(super) struct Partition(Vec<usize>);

impl Partition {
    /// `size` members, each alone.
    pub fn new(size: usize) -> Self {
        Self((0..size).collect())
    }

    /// The lowest member of the set that holds `member`.
    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Joins two members' sets, and returns whether they were apart.
    pub fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.leader(one), self.leader(other));
        self.0[one.max(other)] = one.min(other);
        one != other
    }

    /// Joins the sets of all `members`.
    pub fn join_all(&mut self, members: impl IntoIterator<Item = usize>) {
        members.into_iter().reduce(|first, member| {
            self.join(first, member);
            first
        });
    }
}

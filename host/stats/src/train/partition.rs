//! Sets that can be joined: a union-find.

pub(super) struct Partition {
    parents: Vec<usize>,
    count: usize,
}

impl Partition {
    /// `size` members, each alone.
    pub fn new(size: usize) -> Self {
        Self { parents: (0..size).collect(), count: size }
    }

    /// The number of sets.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The lowest member of the set that holds `member`.
    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Joins two members' sets, and returns whether they were apart.
    pub fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.leader(one), self.leader(other));
        self.parents[one.max(other)] = one.min(other);
        self.count -= usize::from(one != other);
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

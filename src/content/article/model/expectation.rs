//! Choosing a set of passages from the chance that each is content, by the F1 to expect of it.

/// Each passage's length, and the chance that it is content.
#[derive(Debug)]
pub struct Chances(pub Vec<(usize, f32)>);

impl Chances {
    /// The passages whose expected F1 is highest, and that F1. They are always the likeliest ones.
    pub fn best_choice(&self) -> (Vec<bool>, f32) {
        let mut order: Vec<usize> = (0..self.0.len()).collect();
        order.sort_by(|&a, &b| self.0[b].1.total_cmp(&self.0[a].1));
        let content = self.expected_length();
        let (mut found, mut right, mut best) = (0.0, 0.0, (0, 0.0));
        for (rank, &at) in order.iter().enumerate() {
            let (length, chance) = self.0[at];
            (found, right) = (found + length as f32, right + length as f32 * chance);
            let f1 = 2.0 * right / (found + content);
            if f1 > best.1 {
                best = (rank + 1, f1);
            }
        }
        let mut kept = vec![false; self.0.len()];
        order[..best.0].iter().for_each(|&at| kept[at] = true);
        (kept, best.1)
    }

    /// The F1 to expect of the passages that are `kept`.
    pub fn expected_f1(&self, kept: &[bool]) -> f32 {
        let (mut found, mut right) = (0.0, 0.0);
        for (&(length, chance), _) in self.0.iter().zip(kept).filter(|(_, kept)| **kept) {
            (found, right) = (found + length as f32, right + length as f32 * chance);
        }
        2.0 * right / (found + self.expected_length()).max(1.0)
    }

    fn expected_length(&self) -> f32 {
        self.0.iter().map(|&(length, chance)| length as f32 * chance).sum()
    }
}

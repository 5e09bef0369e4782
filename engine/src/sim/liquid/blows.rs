//! What falls into liquid drives it aside, which starts a wave.

use super::body::{Body, most};
use crate::sim::tuning::{BLOW, BLOW_CARRIES};

/// For each vessel, the blows that reach it from the left and from the right.
#[derive(Default)]
pub(super) struct Blows(Vec<[f64; 2]>);

impl Blows {
    /// Spreads each blow along the body as a pressure, and speeds up the links by its slope.
    pub fn strike(&mut self, body: &mut Body) {
        let Body { vessels, pools, links, .. } = body;
        if vessels.iter().all(|vessel| vessel.blow == 0.0) {
            return;
        }
        self.0.clear();
        self.0.resize(vessels.len(), [0.0; 2]);
        for side in [0, 1] {
            for index in 0..links.len() {
                let link = &links[if side == 0 { index } else { links.len() - 1 - index }];
                let [from, to] = [side, 1 - side].map(|end| pools[link.pools[end]].vessel);
                self.0[to][side] =
                    most(self.0[to][side], BLOW_CARRIES * (self.0[from][side] + vessels[from].blow));
            }
        }
        for link in links.iter_mut().filter(|link| link.neck.is_none()) {
            let [left, right] = link.pools.map(|pool| pools[pool].vessel);
            let push = self.0[right][0] - self.0[left][1];
            link.velocity += BLOW * push;
        }
    }
}

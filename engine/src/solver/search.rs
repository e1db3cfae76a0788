//! The two-player search: null-window alpha-beta, in which one wait stands for many moves.

use kado_rules::simd::Kernel;
use kado_rules::{Placement, Position};

use super::key::Key;
use super::node::Node;
use super::verdict::{Verdict, Zone};
use super::worker::{Halt, Worker};

/// A question about a node: is its value at least `target`?
#[derive(Clone, Copy, Debug)]
pub(super) struct Test<'a> {
    pub target: i32,
    pub role: Role,
    /// A move that answered a sibling node.
    pub hint: Option<Placement>,
    /// A board that the node stands for, to show to the network.
    pub position: &'a Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A yes must come with its move.
    Root,
    LikelyYes,
    LikelyNo,
    /// The node follows a wait. Only a yes is of use, so the best-looking move alone is tried, and
    /// a no proves nothing.
    AfterWait,
}

impl Test<'_> {
    /// The test in `position` that fails if and only if a move there that earns `gain` passes this.
    #[inline(always)]
    fn reply<'a>(
        &self,
        position: &'a Position,
        gain: i32,
        role: Role,
        hint: Option<Placement>,
    ) -> Test<'a> {
        Test { target: gain + 1 - self.target, role, hint, position }
    }

    /// The role of the reply to the first move. Later moves are all likely to be refuted.
    #[inline(always)]
    fn first_reply_role(&self) -> Role {
        if self.role == Role::LikelyNo { Role::LikelyYes } else { Role::LikelyNo }
    }

    /// How many moves the threads search together, since any of them may make the rest needless.
    #[inline(always)]
    fn moves_together(&self) -> usize {
        if self.role == Role::LikelyNo { 1 } else { 3 }
    }
}

/// What the moves that missed the target have shown so far.
struct Failure {
    value: i32,
    zone: Zone,
    /// The latest refutation, which often refutes the next move too.
    hint: Option<Placement>,
}

impl Failure {
    #[inline(always)]
    fn add(&mut self, gain: i32, reply: &Verdict) {
        self.value = self.value.max(gain - reply.value);
        self.zone = self.zone | reply.whole_zone();
        self.hint = reply.best.or(self.hint);
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// Answers from the pieces left, from memory, from packings or else by search.
    pub fn test(&mut self, node: &Node, test: Test) -> Result<Verdict, Halt> {
        self.kernel.outlined(
            #[inline(always)]
            || {
                let Test { target, role, .. } = test;
                if node.us.ceiling() < target {
                    return Ok(Verdict::unopposed(node.us.ceiling(), node.us.may_finish));
                }
                if -node.them.ceiling() >= target {
                    return Ok(Verdict::unopposed(-node.them.ceiling(), node.them.may_finish));
                }

                let (key, before) = (node.key(), self.visit()?);
                let hint = match self.recall(node, key, &test) {
                    Ok(verdict) => return Ok(verdict),
                    Err(proven) => proven.or(test.hint),
                };
                let verdict = match self.bound(node, &test)? {
                    Some(verdict) => verdict,
                    None => self.expand_claimed(node, key, &Test { hint, ..test })?,
                };
                if role != Role::AfterWait || verdict.value >= target {
                    let nodes = self.nodes - before;
                    self.team.memory.keep_verdict(key, node.contested(), target, &verdict, nodes);
                    self.team.watch.note(node, target, &verdict, nodes, role == Role::Root);
                }
                Ok(verdict)
            },
        )
    }

    /// The verdict from memory, or else the move that has achieved most here, if any.
    #[inline(always)]
    fn recall(&self, node: &Node, key: Key, test: &Test) -> Result<Verdict, Option<Placement>> {
        let verdict = self.team.memory.verdict(key, node.contested(), test.target)?;
        let lacks_move = verdict.value >= test.target && verdict.best.is_none();
        if test.role == Role::Root && lacks_move { Err(None) } else { Ok(verdict) }
    }

    /// The verdict from the two sides' packings, if they decide. While the sides still meet, a yes
    /// is cheaper to find one move later, as the opponent's no.
    #[inline(always)]
    fn bound(&mut self, node: &Node, test: &Test) -> Result<Option<Verdict>, Halt> {
        let apart = node.contested().is_empty() && test.role != Role::Root;
        if (apart || test.role == Role::LikelyNo)
            && let Some(cap) = self.cap(&node.us, &node.them, node.race, test.target)?
        {
            return Ok(Some(cap));
        }
        if apart && let Some(cap) = self.cap(&node.them, &node.us, node.race, 1 - test.target)? {
            return Ok(Some(Verdict { value: -cap.value, ..cap }));
        }
        Ok(None)
    }

    /// [`Worker::expand`], which lets other threads know, and takes their verdict if it comes first.
    #[inline(always)]
    fn expand_claimed(&mut self, node: &Node, key: Key, test: &Test) -> Result<Verdict, Halt> {
        // Memory may hold a yes for the root that lacks its move. That is no news from the others.
        let is_known = || test.role == Role::Root && self.team.memory.decides(key, test.target);
        let (claims, first) = (self.shares(node) && !is_known(), self.moves.len());
        if claims {
            self.claimed.push((key, test.target));
        }
        let verdict = self.expand(node, claims.then_some(key), test);
        self.moves.truncate(first);
        if !claims {
            return verdict;
        }
        self.claimed.pop();
        self.team.release(key);
        verdict.or_else(|halt| self.recall(node, key, test).map_err(|_| halt))
    }

    /// Tries the most promising move, then a wait, then the moves that the wait does not stand for.
    /// Threads take the first few together. Of the rest, those that another thread is busy with go
    /// to the back of the list, once.
    #[inline(always)]
    fn expand(&mut self, node: &Node, claim: Option<Key>, test: &Test) -> Result<Verdict, Halt> {
        let first = self.list(&node.us);
        if first == self.moves.len() {
            return self.pass(node, test);
        }
        let follows = claim.is_some_and(|key| self.follow(key, first));
        if !follows {
            self.rate(node, test, first);
        }

        let mut failure = Failure { value: -Node::LIMIT, zone: Zone::NONE, hint: None };
        let (mut index, mut may_put_off) = (first, 0..0);
        let parting = first + test.moves_together();
        while index < self.moves.len() {
            if let Some(key) = claim.filter(|_| index < parting) {
                self.follow(key, index);
                self.team.claim(key, Some(self.moves[index].placement));
            }
            let candidate = self.moves[index];
            let (placement, gain) = (candidate.placement, node.gain(candidate.placement));
            let child = node.after(self.kernel, placement);
            if may_put_off.contains(&index) && self.is_taken(&child) {
                self.moves.push(candidate);
                index += 1;
                continue;
            }
            let position = test.position.after_on(self.kernel, placement.into());
            let role = if index == first { test.first_reply_role() } else { Role::LikelyYes };
            let mut reply = self.test(&child, test.reply(&position, gain, role, failure.hint))?;
            if node.us.is_finished_by(placement) {
                reply.zone = Zone::FRAGILE;
            }
            if gain - reply.value >= test.target {
                for tried in &self.moves[first..=index] {
                    self.adviser.history.learn(
                        node.side,
                        tried.placement,
                        tried.placement == placement,
                    );
                }
                let zone = reply.zone.within(node.contested());
                return Ok(Verdict { value: gain - reply.value, best: Some(placement), zone });
            }
            failure.add(gain, &reply);
            index += 1;
            if test.role == Role::AfterWait {
                break;
            } else if index == first + 1 {
                self.wait(node, test, index, &mut failure)?;
                if follows && index < self.moves.len() {
                    self.rate(node, test, index);
                }
                self.moves[index..].sort_by_key(|candidate| -candidate.promise);
                may_put_off = parting..self.moves.len();
            }
        }
        Ok(Verdict {
            value: failure.value,
            best: None,
            zone: failure.zone.within(node.contested()),
        })
    }

    /// Rates the node's moves from `index` on, and puts the best first.
    #[inline(always)]
    fn rate(&mut self, node: &Node, test: &Test, index: usize) {
        self.nodes += self.kernel.outlined(
            #[inline(always)]
            || self.adviser.rate(self.kernel, node, test, self.budget, &mut self.moves[index..]),
        );
    }

    /// The verdict for a side that is blocked.
    #[inline(always)]
    fn pass(&mut self, node: &Node, test: &Test) -> Result<Verdict, Halt> {
        let position = test.position.with_to_move(!node.side);
        let reply = test.reply(&position, 0, test.first_reply_role(), None);
        let Verdict { value, zone, .. } = self.test(&node.after_block(), reply)?;
        Ok(Verdict { value: -value, best: None, zone })
    }

    /// Tries to refute a wait, and drops the moves from `rest` on that the same strategy refutes.
    /// A wait that cannot be refuted proves nothing, since a side that can place has to.
    #[inline(always)]
    fn wait(
        &mut self,
        node: &Node,
        test: &Test,
        rest: usize,
        failure: &mut Failure,
    ) -> Result<(), Halt> {
        if node.contested().is_empty() {
            return Ok(());
        }
        let position = test.position.with_to_move(!node.side);
        let test = test.reply(&position, 0, Role::AfterWait, failure.hint);
        let reply = self.test(&node.after_wait(), test)?;
        if reply.value < test.target || reply.zone == Zone::FRAGILE {
            failure.zone = Zone::FRAGILE;
            return Ok(());
        }
        failure.add(0, &reply);
        let mut kept = rest;
        for index in rest..self.moves.len() {
            let candidate = self.moves[index];
            self.moves[kept] = candidate;
            kept += usize::from(!reply.also_refutes(self.kernel, &node.us, candidate.placement));
        }
        self.moves.truncate(kept);
        Ok(())
    }
}

//! The two-player search: null-window alpha-beta, in which one wait stands for many moves.

use kado_rules::Placement;
use kado_rules::simd::Kernel;

use super::key::Key;
use super::node::Node;
use super::order::{self, Candidate};
use super::verdict::{Verdict, Zone};
use super::worker::{Halt, Worker};

/// A question about a node: is its value at least `target`?
#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    pub target: i32,
    /// A move that answered a sibling node.
    pub hint: Option<Placement>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A yes must come with its move.
    Root,
    Inner,
    /// The node follows a wait. Only a yes is of use, so a no may be a guess, and is not kept.
    AfterWait,
}

impl<K: Kernel> Worker<'_, K> {
    pub fn test(&mut self, node: &mut Node, test: Test) -> Result<Verdict, Halt> {
        self.kernel.outlined(
            #[inline(always)]
            || {
                let Test { target, role, .. } = test;
                if role == Role::Inner {
                    if node.us.ceiling() < target {
                        return Ok(Verdict::against(&node.us, node.us.ceiling()));
                    }
                    if -node.them.ceiling() >= target {
                        return Ok(Verdict::against(&node.them, -node.them.ceiling()));
                    }
                }
                self.rule_out_finish(&mut node.us)?;
                self.rule_out_finish(&mut node.them)?;
                let (key, before) = (node.key(), self.visit()?);
                let hint = match self.recall(node, key, test) {
                    Ok(verdict) => return Ok(verdict),
                    Err(proven) => proven.or(test.hint),
                };
                let verdict = match self.bound(node, test)? {
                    Some(verdict) => verdict,
                    None => self.expand_claimed(node, key, Test { hint, ..test })?,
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
    fn recall(&self, node: &Node, key: Key, test: Test) -> Result<Verdict, Option<Placement>> {
        let verdict = self.team.memory.verdict(key, node.contested(), test.target)?;
        let lacks_move = verdict.value >= test.target && verdict.best.is_none();
        if test.role == Role::Root && lacks_move { Err(None) } else { Ok(verdict) }
    }

    /// The verdict from the two sides' packings, if they decide.
    #[inline(always)]
    fn bound(&mut self, node: &Node, test: Test) -> Result<Option<Verdict>, Halt> {
        // The packings do not depend on whose turn it is, so a wait changes nothing.
        if test.role != Role::Inner {
            return Ok(None);
        }
        if let Some(cap) = self.cap(&node.us, &node.them, node.race, test.target)? {
            return Ok(Some(Verdict::against(&node.us, cap)));
        }
        let cap = self.cap(&node.them, &node.us, node.race, 1 - test.target)?;
        Ok(cap.map(|cap| Verdict::against(&node.them, -cap)))
    }

    /// [`Worker::expand`], which lets other threads know, and takes their verdict if it comes first.
    #[inline(always)]
    fn expand_claimed(&mut self, node: &Node, key: Key, test: Test) -> Result<Verdict, Halt> {
        let claims = self.has_company && is_worth_sharing(node);
        let first = self.moves.len();
        if claims {
            self.claimed.push((key, test.target));
            self.team.set_claimed(key, true);
        }
        let verdict = self.expand(node, test);
        self.moves.truncate(first);
        if !claims {
            return verdict;
        }
        self.claimed.pop();
        self.team.set_claimed(key, false);
        verdict.or_else(|halt| self.recall(node, key, test).map_err(|_| halt))
    }

    /// Tries the most promising move, then a wait, then the moves that the wait does not stand for.
    #[inline(always)]
    fn expand(&mut self, node: &Node, test: Test) -> Result<Verdict, Halt> {
        let first = self.list(&node.us);
        let listed = self.moves.len();
        if first == listed {
            let reply = self.test(&mut node.after_block(), Test::reply(test.target, 0, None))?;
            return Ok(Verdict { value: -reply.value, best: None, zone: reply.zone });
        }
        order::rate(self.kernel, node, self.history, test.hint, &mut self.moves[first..]);
        order::bring_best_forward(&mut self.moves[first..]);

        let mut failure = Failure { value: -Node::LIMIT, zone: Zone::NONE, hint: None };
        let mut end = listed;
        let mut index = first;
        while index < self.moves.len() {
            let candidate = self.moves[index];
            let mut child = node.after(self.kernel, candidate.placement);
            index += 1;
            let may_wait = self.has_company && index > first + 1 && index <= end;
            if may_wait && is_worth_sharing(&child) && self.team.is_claimed(child.key()) {
                self.moves.push(candidate);
                continue;
            }
            let gain = node.gain(candidate.placement);
            let mut reply = self.test(&mut child, Test::reply(test.target, gain, failure.hint))?;
            if node.us.is_finished_by(candidate.placement) {
                reply.zone = Zone::FRAGILE;
            }
            if gain - reply.value >= test.target {
                self.history.learn(node.side, &self.moves[first..index]);
                let zone = reply.zone.within(node.contested());
                return Ok(Verdict {
                    value: gain - reply.value,
                    best: Some(candidate.placement),
                    zone,
                });
            }
            failure.add(gain, &reply);
            if index == first + 1 {
                self.thin_out(node, test, index, &mut failure)?;
                end = self.moves.len();
            }
        }
        Ok(Verdict {
            value: failure.value,
            best: None,
            zone: failure.zone.within(node.contested()),
        })
    }

    /// Once the best-looking move has failed, drops from `moves[rest..]` those that need no search
    /// of their own, and sorts the others.
    #[inline(always)]
    fn thin_out(
        &mut self,
        node: &Node,
        test: Test,
        rest: usize,
        failure: &mut Failure,
    ) -> Result<(), Halt> {
        if test.role != Role::AfterWait && !node.contested().is_empty() {
            let wait = Test { role: Role::AfterWait, ..Test::reply(test.target, 0, failure.hint) };
            let reply = self.test(&mut node.after_wait(), wait)?;
            if reply.value >= wait.target && reply.zone != Zone::FRAGILE {
                failure.add(0, &reply);
                let mut kept = rest;
                for index in rest..self.moves.len() {
                    let candidate: Candidate = self.moves[index];
                    self.moves[kept] = candidate;
                    kept += usize::from(!reply.also_refutes(
                        self.kernel,
                        &node.us,
                        candidate.placement,
                    ));
                }
                self.moves.truncate(kept);
            } else {
                failure.zone = Zone::FRAGILE;
            }
        }
        self.moves[rest..].sort_by_key(|candidate| -candidate.promise);
        if test.role == Role::AfterWait {
            self.moves.truncate(rest + 1);
        }
        Ok(())
    }
}

impl Test {
    /// The test that the opponent passes if and only if a move that earns `gain` misses `target`.
    #[inline(always)]
    fn reply(target: i32, gain: i32, hint: Option<Placement>) -> Self {
        Self { target: gain + 1 - target, hint, role: Role::Inner }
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

/// Whether a node is likely to outlast the traffic between cores that claiming it causes.
#[inline(always)]
fn is_worth_sharing(node: &Node) -> bool {
    node.contested().len() >= 8
}

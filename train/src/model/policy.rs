//! The policy in real numbers, with its gradient: a softmax over the legal placements.
//!
//! The tables are fitted as if there were no second look, so that they pick the right top moves.

use kado_engine::features::cell_features::{
    CELL_TABLES, CellRows, PIECE_TABLES, cell_rows, piece_rows,
};
use kado_engine::features::survey::Survey;
use kado_engine::network::file::Tensors;
use kado_engine::network::policy::{Footprint, SLOTS, cells_in_play, first_slot};
use kado_rules::shape::Shape;
use kado_rules::simd::{Kernel, Portable, Simd};
use kado_rules::{Piece, Placement, with_kernel};

use super::Learner;
use super::optimiser::Step;
use super::parameter::{Parameter, Source};
use super::second_look::{SecondLook, TopMoves};
use crate::samples::Sample;

/// Placements less likely than this add nothing to the gradient that is worth its time.
const NEGLIGIBLE: f32 = 1e-4;

#[derive(Clone, Debug)]
pub struct PolicyModel {
    cells: [Parameter; CELL_TABLES.len()],
    pieces: [Parameter; PIECE_TABLES.len()],
    look: SecondLook,
    survey: Box<Survey>,
    rows: Box<CellRows>,
}

impl PolicyModel {
    pub fn new(source: &mut Source) -> Self {
        Self {
            cells: CELL_TABLES.map(|table| Parameter::new(&[table], source)),
            pieces: PIECE_TABLES.map(|table| Parameter::new(&[table], source)),
            look: SecondLook::new(source),
            survey: Box::default(),
            rows: Box::new([[0; 256]; CELL_TABLES.len()]),
        }
    }

    pub fn store(&self, network: &mut Tensors) {
        for parameter in self.cells.iter().chain(&self.pieces).chain(self.look.parameters()) {
            parameter.store(network);
        }
    }

    /// The legal placements of the sample's position, with their probabilities.
    pub fn probabilities(&mut self, sample: &Sample) -> Vec<(Placement, f32)> {
        let (mut placements, mut top_moves) = (self.forward(sample), TopMoves::default());
        top_moves.add(&self.survey, &mut placements, sample.best);
        for ((_, logit), correction) in placements.iter_mut().zip(self.look.corrections(&top_moves))
        {
            *logit += correction;
        }
        softmax(&mut placements);
        placements
    }

    /// The legal placements of the sample's position, with their logits from the tables.
    fn forward(&mut self, sample: &Sample) -> Vec<(Placement, f32)> {
        with_kernel!(Simd::selected(), |kernel| kernel.outlined(
            #[inline(always)]
            || {
                self.survey.take(kernel, &sample.position);
                cell_rows(&self.survey, &mut self.rows);
            }
        ));
        let ours = &self.survey.ours;
        let mut slots = [0.0; SLOTS];
        let cells: Vec<usize> =
            cells_in_play(Portable, ours).iter().map(kado_rules::Cell::index).collect();
        for (table, rows) in self.cells.iter().zip(self.rows.iter()) {
            let weights = table.rows_of_three();
            for &cell in &cells {
                for (slot, weight) in
                    slots[first_slot(cell)..].iter_mut().zip(weights[usize::from(rows[cell])])
                {
                    *slot += weight;
                }
            }
        }
        let mut placements = Vec::with_capacity(1024);
        for piece in ours.hand {
            let tables = self.pieces.iter().zip(piece_rows(ours, piece));
            let bias: f32 = tables.map(|(table, row)| table.rounded[(row, 0)]).sum();
            for shape in Shape::of(piece) {
                for anchor in ours.anchors[shape.index()] {
                    let placement = Placement::on_board(shape, anchor);
                    placements.push((
                        placement,
                        bias + Footprint::slots(placement).map(|slot| slots[slot]).sum::<f32>(),
                    ));
                }
            }
        }
        placements
    }

    /// Adds the tables' gradient, given the probabilities of what [`PolicyModel::forward`] last gave.
    fn backward(&mut self, placements: &[(Placement, f32)], best: Placement) {
        let mut slots = [0.0; SLOTS];
        let mut pieces = [0.0; Piece::COUNT];
        let likely =
            placements.iter().copied().filter(|&(_, probability)| probability > NEGLIGIBLE);
        let likely_mass: f32 = likely.clone().map(|(_, probability)| probability).sum();
        for (placement, slope) in likely.chain([(best, -likely_mass)]) {
            pieces[placement.piece().index()] += slope;
            for slot in Footprint::slots(placement) {
                slots[slot] += slope;
            }
        }
        let ours = &self.survey.ours;
        let cells: Vec<usize> =
            cells_in_play(Portable, ours).iter().map(kado_rules::Cell::index).collect();
        for (table, rows) in self.cells.iter_mut().zip(self.rows.iter()) {
            let gradient = table.gradient_rows_of_three();
            for &cell in &cells {
                for (sum, slope) in
                    gradient[usize::from(rows[cell])].iter_mut().zip(&slots[first_slot(cell)..])
                {
                    *sum += slope;
                }
            }
        }
        for piece in ours.hand {
            for (table, row) in self.pieces.iter_mut().zip(piece_rows(ours, piece)) {
                table.gradient[(row, 0)] += pieces[piece.index()];
            }
        }
    }
}

impl Parameter {
    fn rows_of_three(&self) -> &[[f32; 3]] {
        self.rounded.as_slice().expect("weights are stored row by row").as_chunks().0
    }

    fn gradient_rows_of_three(&mut self) -> &mut [[f32; 3]] {
        self.gradient.as_slice_mut().expect("gradients are stored row by row").as_chunks_mut().0
    }
}

/// Turns logits into probabilities.
fn softmax(placements: &mut [(Placement, f32)]) {
    let most = placements.iter().map(|&(_, logit)| logit).fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for (_, value) in placements.iter_mut() {
        *value = if *value > most - 14.0 { (*value - most).exp() } else { 0.0 };
        total += *value;
    }
    for (_, value) in placements {
        *value /= total;
    }
}

impl Learner for PolicyModel {
    const BATCH: usize = 256;
    const LEARNING_RATE: f32 = 0.006;

    fn loss(&mut self, batch: &[Sample]) -> f32 {
        let mut surprise = 0.0;
        for sample in batch {
            let found = self
                .probabilities(sample)
                .into_iter()
                .find(|&(placement, _)| sample.best == placement.into());
            surprise -= found.map_or(0.0, |(_, probability)| probability.max(1e-6).ln());
        }
        surprise / batch.len() as f32
    }

    fn learn(&mut self, batch: &[Sample], number: usize, learning_rate: f32) {
        let mut top_moves = TopMoves::default();
        for sample in batch {
            if let Some(best) = sample.best.placement() {
                let mut placements = self.forward(sample);
                top_moves.add(&self.survey, &mut placements, sample.best);
                softmax(&mut placements);
                self.backward(&placements, best);
            }
        }
        self.look.learn(&top_moves, Step { number, learning_rate, epsilon: 1e-4 });
        // Most rows are seldom seen. The large epsilon keeps one sample from moving them far.
        let step = Step { number, learning_rate, epsilon: 0.1 };
        for parameter in self.cells.iter_mut().chain(&mut self.pieces) {
            parameter.descend(step);
        }
    }
}

//! The network file. Inside the usual frame is a run of tensors, each as: the length of its name
//! (u8), the name, rows and columns (u32 each), and the weights row by row (i16 each).

use std::collections::BTreeMap;

use kado_rules::envelope::{EnvelopeError, Format};

use super::layout::{self, Tensor};

const FORMAT: Format = Format { tag: *b"KADO-NET", name: "network", version: 1 };

/// Why bytes are not a network that this version can use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// Not a network file, or not a whole one.
    #[error(transparent)]
    Envelope(#[from] EnvelopeError),
    /// The contents do not follow the format.
    #[error("the network is malformed: {0}")]
    Malformed(&'static str),
    /// A tensor that this version lacks, or has less room for.
    #[error("the network needs a later Kado: this one has no room for its tensor {0:?}")]
    UnknownTensor(String),
}

/// The integer weights of every tensor of the [`layout`], each at its full size and in its range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensors(BTreeMap<&'static str, Vec<i16>>);

impl Default for Tensors {
    fn default() -> Self {
        Self(
            layout::all()
                .map(|tensor| (tensor.name, vec![0; tensor.rows * tensor.columns]))
                .collect(),
        )
    }
}

impl Tensors {
    /// The weights of `tensor`, row by row.
    pub fn get(&self, tensor: Tensor) -> &[i16] {
        &self.0[tensor.name]
    }

    /// Replaces weights of `tensor`, from `row` on, holding each to the tensor's limit.
    pub fn set(&mut self, tensor: Tensor, row: usize, weights: impl IntoIterator<Item = i16>) {
        let Some(stored) = self.0.get_mut(tensor.name) else { return };
        for (slot, weight) in stored[row * tensor.columns..].iter_mut().zip(weights) {
            *slot = weight.clamp(-tensor.limit, tensor.limit);
        }
    }

    /// Reads a network file.
    pub fn from_bytes(file: &[u8]) -> Result<Self, NetworkError> {
        let (_, mut payload) = FORMAT.open(file)?;
        if payload.is_empty() {
            return Err(NetworkError::Malformed("it holds no weights"));
        }
        let mut take = |length: usize| {
            let taken =
                payload.split_off(..length).ok_or(NetworkError::Malformed("a tensor is cut short"));
            taken.map(|bytes| (bytes, payload.is_empty()))
        };
        let mut tensors = Self::default();
        loop {
            let name_length = take(1)?.0[0];
            let name = String::from_utf8_lossy(take(name_length.into())?.0);
            let (size, _) = take(8)?.0.as_chunks();
            let [rows, columns] = [0, 1].map(|i| u32::from_le_bytes(size[i]) as usize);
            let tensor = layout::all()
                .find(|known| known.name == name && rows <= known.rows && columns <= known.columns)
                .ok_or_else(|| NetworkError::UnknownTensor(name.into_owned()))?;
            let (weights, was_last) = take(2 * rows * columns)?;
            for (row, weights) in weights.as_chunks().0.chunks(columns.max(1)).enumerate() {
                tensors.set(tensor, row, weights.iter().map(|&bytes| i16::from_le_bytes(bytes)));
            }
            if was_last {
                return Ok(tensors);
            }
        }
    }

    /// The network file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut payload = Vec::new();
        for tensor in layout::all() {
            payload.push(tensor.name.len() as u8);
            payload.extend(tensor.name.bytes());
            payload.extend((tensor.rows as u32).to_le_bytes());
            payload.extend((tensor.columns as u32).to_le_bytes());
            payload.extend(self.get(tensor).iter().flat_map(|weight| weight.to_le_bytes()));
        }
        FORMAT.seal(&payload)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::layout::SECOND_WEIGHTS;

    fn file_of(name: &str, rows: u32, columns: u32, weights: &[i16]) -> Vec<u8> {
        let mut payload = vec![name.len() as u8];
        payload.extend(name.bytes().chain(rows.to_le_bytes()).chain(columns.to_le_bytes()));
        payload.extend(weights.iter().flat_map(|weight| weight.to_le_bytes()));
        FORMAT.seal(&payload)
    }

    #[test]
    fn a_smaller_tensor_is_padded_with_zeros_and_written_back_whole() {
        let tensors = Tensors::from_bytes(&file_of("value.second", 2, 2, &[1, 2, 3, -4])).unwrap();
        let rows: Vec<&[i16]> =
            tensors.get(SECOND_WEIGHTS).chunks(SECOND_WEIGHTS.columns).collect();
        assert_eq!(
            [&rows[0][..3], &rows[1][..3], &rows[2][..3]],
            [[1, 2, 0], [3, -4, 0], [0, 0, 0]]
        );
        assert_eq!(Tensors::from_bytes(&tensors.to_bytes()), Ok(tensors));
    }

    #[test]
    fn tensors_of_a_later_version_are_refused_by_name() {
        for (name, rows) in [("value.input.moon", 1), ("value.second", u32::MAX)] {
            let error = Tensors::from_bytes(&file_of(name, rows, 1, &[0])).unwrap_err();
            assert_eq!(error, NetworkError::UnknownTensor(name.into()));
        }
    }

    #[test]
    fn missing_weights_are_an_error() {
        for file in [file_of("value.second", 2, 2, &[1]), FORMAT.seal(&[])] {
            assert!(matches!(Tensors::from_bytes(&file), Err(NetworkError::Malformed(_))));
        }
    }
}

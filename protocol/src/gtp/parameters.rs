//! Pentobi's `param` and `param_base`. Only `use_book` changes play. The rest steer a search that
//! Kado does not have, and are only remembered, so that a script which sets them runs.

use super::report;
use crate::excerpt;

pub(super) const USE_BOOK: &str = "use_book";

/// The command that a parameter belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Group {
    Engine,
    Base,
}

#[derive(Clone, Copy, Debug)]
struct Parameter {
    group: Group,
    name: &'static str,
    is_switch: bool,
    value: f32,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ParameterError {
    #[error("unknown parameter {0:?}")]
    Unknown(String),
    #[error("{0} is 0 or 1")]
    NotASwitch(&'static str),
}

#[derive(Clone, Debug)]
pub(super) struct Parameters([Parameter; 8]);

impl Parameters {
    pub fn new(use_book: bool) -> Self {
        let number = |name| Parameter { group: Group::Engine, name, is_switch: false, value: 0.0 };
        let switch =
            |name, is_on: bool| Parameter { is_switch: true, value: is_on.into(), ..number(name) };
        Self([
            switch("avoid_symmetric_draw", true),
            number("exploration_constant"),
            number("rave_child_max"),
            number("rave_parent_max"),
            number("rave_weight"),
            switch("reuse_subtree", true),
            switch(USE_BOOK, use_book),
            Parameter { group: Group::Base, ..switch("resign", false) },
        ])
    }

    /// A line for each, with its name and value.
    pub fn list(&self, group: Group) -> String {
        let members = self.0.iter().filter(|parameter| parameter.group == group);
        report::lines(members.map(|Parameter { name, value, .. }| format!("{name} {value}")))
    }

    pub fn set(&mut self, group: Group, name: &str, value: f32) -> Result<(), ParameterError> {
        let found = self.0.iter_mut().find(|it| (it.group, it.name) == (group, name));
        let parameter = found.ok_or_else(|| ParameterError::Unknown(excerpt(name.as_bytes())))?;
        if parameter.is_switch && ![0.0, 1.0].contains(&value) {
            return Err(ParameterError::NotASwitch(parameter.name));
        }
        parameter.value = value;
        Ok(())
    }
}

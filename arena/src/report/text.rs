//! A report for the terminal.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::Report;
use super::tables::Table;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        if !self.order.is_empty() {
            write!(f, "\n{}", self.standings())?;
        }
        if let Some(table) = self.cross_table() {
            write!(f, "\n{table}")?;
        }
        if let Some((title, facts)) = self.duel_facts() {
            write!(f, "\n\n{title}")?;
            for (label, value) in facts {
                write!(f, "\n  {label:<34}{value}")?;
            }
        }
        let warnings = self.warnings.iter().map(|warning| format!("warning: {warning}")).collect();
        for lines in [self.forfeit_lines(), warnings] {
            if !lines.is_empty() {
                write!(f, "\n\n{}", lines.join("\n"))?;
            }
        }
        Ok(())
    }
}

/// Each row begins with a line end.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column: usize| self.0.iter().map(|row| row[column].width()).max();
        let widths: Vec<usize> = (0..self.0[0].len()).filter_map(widest).collect();
        for row in &self.0 {
            for (column, cell) in row.iter().enumerate() {
                let padding = " ".repeat(widths[column] - cell.width());
                match column {
                    0 => write!(f, "\n{padding}{cell}")?,
                    Self::NAME_COLUMN => write!(f, "  {cell}{padding}")?,
                    _ => write!(f, "  {padding}{cell}")?,
                }
            }
        }
        Ok(())
    }
}

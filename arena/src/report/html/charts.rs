//! The charts of the page, as inline SVG. They hold only numbers, so nothing here needs escaping.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use crate::stats::{Rating, Sprt};

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 220.0;
/// The room for labels beside and below a plot.
const GUTTER: f64 = 44.0;
const PADDING: f64 = 16.0;
const MAX_BARS: i64 = 60;

/// Maps a range of values to a range of coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    values: (f64, f64),
    places: (f64, f64),
}

impl Scale {
    /// The smallest scale that holds `values` and zero, with its ends at `places`.
    fn around(values: impl IntoIterator<Item = f64>, places: (f64, f64)) -> Self {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) = values.into_iter().fold((0.0, 0.0), widen);
        Self { values: (low, high.max(low + 1.0)), places }
    }

    /// A scale in percent that holds every rating with its error bar.
    pub fn for_ratings(ratings: impl IntoIterator<Item = Rating>) -> Self {
        let ends = ratings.into_iter().flat_map(|it| [it.elo - it.error, it.elo + it.error]);
        Self::around(ends, (4.0, 96.0))
    }

    fn place(self, value: f64) -> f64 {
        let share = (value - self.values.0) / (self.values.1 - self.values.0);
        ((self.places.0 + share * (self.places.1 - self.places.0)) * 10.0).round() / 10.0
    }

    /// A handful of round whole numbers, each with its place.
    fn ticks(self) -> impl Iterator<Item = (i64, f64)> {
        let rough = ((self.values.1 - self.values.0) / 7.0).max(1.0);
        let unit = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * unit).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * unit);
        let steps = (self.values.0 / step).ceil() as i64..=(self.values.1 / step).floor() as i64;
        steps.map(move |count| count as f64 * step).map(move |it| (it as i64, self.place(it)))
    }
}

/// One player's rating and error bar, as a strip that stretches to its cell.
pub(super) fn rating_strip(page: &mut String, rating: Rating, scale: Scale) -> fmt::Result {
    page.push_str(r#"<svg class="strip" aria-hidden="true">"#);
    for (value, x) in scale.ticks() {
        let class = if value == 0 { "axis" } else { "grid" };
        write!(page, r#"<line class="{class}" x1="{x}%" x2="{x}%" y2="100%"/>"#)?;
    }
    let [low, x, high] = [-1.0, 0.0, 1.0].map(|side| scale.place(rating.elo + side * rating.error));
    write!(page, r#"<line class="error" x1="{low}%" x2="{high}%" y1="50%" y2="50%"/>"#)?;
    write!(page, r#"<circle class="ahead" cx="{x}%" cy="50%" r="5"/></svg>"#)
}

/// The labels under the strips.
pub(super) fn rating_axis(page: &mut String, scale: Scale) -> fmt::Result {
    page.push_str(r#"<svg class="strip" aria-hidden="true">"#);
    for (value, x) in scale.ticks() {
        write!(page, r#"<text x="{x}%" y="60%">{value}</text>"#)?;
    }
    page.write_str("</svg>")
}

/// A histogram of final margins.
pub(super) fn margins(page: &mut String, margins: &[i64]) -> fmt::Result {
    let reach = margins.iter().map(|margin| margin.abs()).max().unwrap_or(0).max(5);
    // Bars grow outward from the one for draws, so that none mixes wins with losses.
    let width = (2 * reach).cast_unsigned().div_ceil(MAX_BARS as u64) as i64;
    let mut counts = BTreeMap::<i64, u64>::new();
    for margin in margins {
        *counts.entry(margin.signum() * ((margin.abs() + width - 1) / width)).or_default() += 1;
    }
    let edge = (reach + width) as f64;
    let x = Scale::around([-edge, edge], (GUTTER, WIDTH - PADDING));
    let y = Scale::around(counts.values().map(|&count| count as f64), (HEIGHT - GUTTER, PADDING));
    frame(page, "Games by final margin", x, y, "margin")?;
    for (&bar, &count) in &counts {
        let (far, near) = (bar * width, bar * width - bar.signum() * (width - 1));
        let (low, high) = (far.min(near), far.max(near));
        let (left, top) = (x.place(low as f64 - 0.42), y.place(count as f64));
        let (across, down) = (x.place(high as f64 + 0.42) - left, y.place(0.0) - top);
        let class = ["behind", "level", "ahead"][(bar.signum() + 1) as usize];
        let range = if low == high { format!("{low:+}") } else { format!("{low:+} to {high:+}") };
        write!(
            page,
            r#"<rect class="{class}" x="{left}" y="{top}" width="{across:.1}" height="{down:.1}"><title>{range}: {count}</title></rect>"#
        )?;
    }
    page.write_str("</svg>")
}

/// The log-likelihood ratio after each number of pairs, between its two bounds.
pub(super) fn ratios(page: &mut String, ratios: &[(u64, f64)]) -> fmt::Result {
    let x = Scale::around(ratios.iter().map(|it| it.0 as f64), (GUTTER, WIDTH - PADDING));
    let heights = ratios.iter().map(|it| it.1).chain([-1.25 * Sprt::BOUND, 1.25 * Sprt::BOUND]);
    let y = Scale::around(heights, (HEIGHT - GUTTER, PADDING));
    frame(page, "Log-likelihood ratio by pairs played", x, y, "pairs")?;
    for (bound, name) in [(Sprt::BOUND, "accept H1"), (-Sprt::BOUND, "accept H0")] {
        let (left, right, at) = (x.places.0, x.places.1, y.place(bound));
        write!(page, r#"<line class="bound" x1="{left}" x2="{right}" y1="{at}" y2="{at}"/>"#)?;
        write!(page, r#"<text x="{}" y="{}">{name}</text>"#, left + 32.0, at - 4.0)?;
    }
    page.push_str(r#"<polyline class="curve" points=""#);
    for &(pairs, ratio) in ratios {
        write!(page, "{},{} ", x.place(pairs as f64), y.place(ratio))?;
    }
    page.write_str(r#""/></svg>"#)
}

/// Opens a chart, with its grid and labels.
fn frame(page: &mut String, title: &str, x: Scale, y: Scale, unit: &str) -> fmt::Result {
    let ((left, right), bottom) = (x.places, y.places.0);
    write!(
        page,
        r#"<svg class="chart" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}">"#
    )?;
    for (value, at) in y.ticks() {
        let class = if value == 0 { "axis" } else { "grid" };
        write!(page, r#"<line class="{class}" x1="{left}" x2="{right}" y1="{at}" y2="{at}"/>"#)?;
        write!(page, r#"<text class="beside" x="{}" y="{}">{value}</text>"#, left - 6.0, at + 4.0)?;
    }
    for (value, at) in x.ticks() {
        write!(page, r#"<text x="{at}" y="{}">{value}</text>"#, bottom + 16.0)?;
    }
    write!(page, r#"<text x="{}" y="{}">{unit}</text>"#, left.midpoint(right), bottom + 34.0)
}

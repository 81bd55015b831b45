//! The learning curve of `neat` as a picture.

use crate::training::neat::Generation;

const WIDTH: usize = 720;
/// The height of a panel with its title and axis, and the edges of its plot.
const PANEL: usize = 170;
const LEFT: f64 = 56.0;
const RIGHT: f64 = 696.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 144.0;

type Measure = fn(&Generation) -> f64;

const PANELS: [(&str, Measure); 4] = [
    ("The champion's edge against greedy, in points a round", |row| row.edge),
    ("Rounds that it declares, in percent", |row| 100.0 * row.declared),
    ("Contracts that it makes, in percent", |row| 100.0 * row.made),
    ("Its hidden nodes", |row| row.hidden_nodes.into()),
];

pub fn svg(curve: &[Generation]) -> String {
    let height = PANEL * PANELS.len() + 20;
    let panels = PANELS.iter().enumerate().map(|(place, (title, measure))| {
        let values: Vec<f64> = curve.iter().map(measure).collect();
        format!("<g transform='translate(0 {})'>\n{}</g>\n", place * PANEL, panel(title, &values))
    });
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' viewBox='0 0 {WIDTH} {height}' font-family='sans-serif' font-size='12' fill='#333'>
<title>The learning curve of neat</title>
<rect width='100%' height='100%' fill='white'/>
{}<text x='{}' y='{}' text-anchor='middle'>Generation</text>
</svg>
",
        panels.collect::<String>(),
        (LEFT + RIGHT) / 2.0,
        height - 8
    )
}

fn panel(title: &str, values: &[f64]) -> String {
    let low = values.iter().copied().fold(0.0, f64::min).floor();
    let high = values.iter().copied().fold(low + 1.0, f64::max).ceil();
    let last = values.len() as f64;
    let x = |generation: f64| LEFT + (RIGHT - LEFT) * generation / last;
    let y = |value: f64| BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low);

    let mut parts = vec![format!("<text x='{LEFT}' y='22' font-weight='bold'>{title}</text>")];
    for value in ticks(low, high) {
        let y = y(value);
        parts.push(format!("<path d='M{LEFT} {y:.1}H{RIGHT}' stroke='#ddd'/>"));
        parts.push(format!("<text x='48' y='{y:.1}' dy='4' text-anchor='end'>{value}</text>"));
    }
    for generation in ticks(0.0, last) {
        let x = x(generation);
        parts.push(format!("<text x='{x:.1}' y='162' text-anchor='middle'>{generation}</text>"));
    }
    let point = |(number, &value): (u32, _)| format!("{:.1},{:.1}", x(number.into()), y(value));
    let points: Vec<String> = (1..).zip(values).map(point).collect();
    // The first point comes twice, so that a single generation shows as a dot.
    parts.push(format!(
        "<polyline points='{} {}' fill='none' stroke='#1f5fa8' stroke-width='2' stroke-linecap='round' stroke-linejoin='round'/>\n",
        points[0],
        points.join(" ")
    ));
    parts.join("\n")
}

/// At most seven round, whole numbers in this range.
fn ticks(low: f64, high: f64) -> impl Iterator<Item = f64> {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let step = steps.find(|&step| high - low <= 6.0 * step as f64).unwrap_or(1) as f64;
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |tick| tick as f64 * step)
}

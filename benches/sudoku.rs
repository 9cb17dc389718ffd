//! The library's hot paths, without the disk. `scripts/compare.py` measures the targets.

use std::hint::black_box;
use std::io::sink;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sudoku_gen::{Format, Grid, Grids, Puzzles};

fn grids(criterion: &mut Criterion) {
    const COUNT: u64 = 200_000;
    let mut group = criterion.benchmark_group("grids");
    group.throughput(Throughput::Elements(COUNT));
    for (method, uniform) in [("default", false), ("uniform", true)] {
        let grids = Grids::new(1).uniform(uniform).threads(1);
        for format in [Format::Text, Format::Line, Format::Npy] {
            group.bench_function(format!("{method} {format}"), |bencher| {
                bencher.iter(|| grids.write(0..COUNT.into(), format, sink()).unwrap());
            });
        }
    }
}

/// Times `work` on each item in turn, so that no one item stays in the cache or the predictor.
fn bench_each<T, R>(criterion: &mut Criterion, name: &str, items: &[T], work: impl Fn(&T) -> R) {
    let mut items = items.iter().cycle();
    criterion
        .bench_function(name, |bencher| bencher.iter(|| items.next().map(black_box).map(&work)));
}

fn ranks(criterion: &mut Criterion) {
    let grids: Vec<_> = Grids::new(1).uniform(true).iter().take(100_000).collect();
    let ranks: Vec<_> = grids.iter().map(Grid::rank).collect();
    bench_each(criterion, "rank", &grids, Grid::rank);
    bench_each(criterion, "unrank", &ranks, |&rank| Grid::unrank(rank));
}

fn puzzles(criterion: &mut Criterion) {
    let source = Puzzles::new(1);
    let positions = Vec::from_iter(0..2_000);
    let puzzles: Vec<_> = positions.iter().map(|&at| source.get(at).unwrap().0).collect();
    bench_each(criterion, "minimal puzzle", &positions, |&at| source.get(at));
    bench_each(criterion, "solve", &puzzles, |puzzle| puzzle.solve());
    bench_each(criterion, "grade", &puzzles, |puzzle| puzzle.grade());
    bench_each(criterion, "rate", &puzzles, |puzzle| puzzle.rate());
}

criterion_group!(benches, grids, ranks, puzzles);
criterion_main!(benches);

//! The library's hot paths, without the disk. `scripts/compare.py` measures the targets.

use std::hint::black_box;
use std::io::sink;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sudoku_gen::{Format, Grid, Grids, Puzzles, Run, Workers, Writer};

fn grids(criterion: &mut Criterion) {
    const COUNT: u64 = 200_000;
    let mut group = criterion.benchmark_group("grids");
    group.throughput(Throughput::Elements(COUNT));
    for (method, uniform) in [("default", false), ("uniform", true)] {
        let run = Run::new(&Grids::new(1).uniform(uniform), 0..COUNT.into()).unwrap();
        let workers = Workers::new(1);
        for format in [Format::Text, Format::Line, Format::Npy] {
            group.bench_function(format!("{method} {format}"), |bencher| {
                bencher.iter(|| run.write(Writer::new(sink(), format, &workers)).unwrap());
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

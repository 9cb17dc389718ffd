use super::*;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

fn copy(job: usize, chunk: &mut usize, _: &Cancel) -> Result<()> {
    *chunk = job;
    Ok(())
}

#[test]
fn chunks_arrive_in_order_however_long_each_takes() {
    for threads in [1, 2, 8] {
        let mut written = vec![];
        let uneven = |job: usize, chunk: &mut usize, cancel: &Cancel| {
            thread::sleep(Duration::from_micros((job * 37 % 200) as u64));
            copy(job, chunk, cancel)
        };
        let write = |chunk: &mut usize| {
            written.push(*chunk);
            Ok(())
        };
        Workers::new(threads).run((0..300).map(Ok), uneven, write).unwrap();
        assert!(written.into_iter().eq(0..300));
    }
}

#[test]
fn a_slow_writer_holds_the_workers_back() {
    let workers = Workers::new(4);
    let started = AtomicUsize::new(0);
    let make = |job, chunk: &mut usize, cancel: &Cancel| {
        started.fetch_add(1, Ordering::SeqCst);
        copy(job, chunk, cancel)
    };
    let write = |chunk: &mut usize| {
        thread::sleep(Duration::from_micros(300));
        assert!(started.load(Ordering::SeqCst) <= *chunk + 1 + workers.window());
        Ok(())
    };
    workers.run((0..200).map(Ok), make, write).unwrap();
}

#[test]
fn a_failed_write_cancels_endless_work() {
    let make = |job, _: &mut usize, cancel: &Cancel| {
        while job > 0 && cancel.check().is_ok() {
            thread::yield_now();
        }
        Ok(())
    };
    let write = |_: &mut usize| Err(Error::Io(std::io::Error::other("disk full")));
    let error = Workers::new(2).run((0usize..).map(Ok), make, write).unwrap_err();
    assert_eq!(error.to_string(), "disk full");
}

#[test]
fn a_panic_in_a_worker_is_an_error() {
    for threads in [1, 4] {
        let workers = Workers::new(threads);
        let make = |job, _: &mut usize, _: &Cancel| if job == 7 { panic!() } else { Ok(()) };
        let outcome = workers.run((0usize..).map(Ok), make, |_| Ok(()));
        assert!(matches!(outcome, Err(Error::Thread(_))));
    }
}

#[test]
fn chunks_before_a_bad_job_are_written() {
    let jobs = (0..).map(|job| if job == 5 { Err(Error::Invalid("bad".into())) } else { Ok(job) });
    let mut written = 0;
    let write = |_: &mut usize| {
        written += 1;
        Ok(())
    };
    assert!(matches!(Workers::new(2).run(jobs, copy, write), Err(Error::Invalid(_))));
    assert_eq!(written, 5);
}

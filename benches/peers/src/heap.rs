//! Counting the heap that a value keeps.
//!
//! The allocator is the system's. It counts only while asked to, so that timings pay for no more
//! than one predictable branch.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

static COUNTING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

struct Counter;

#[global_allocator]
static ALLOCATOR: Counter = Counter;

fn count(bytes: isize) {
    if COUNTING.load(Relaxed) {
        PEAK.fetch_max(LIVE.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }
}

// SAFETY: every call goes to `System` with its arguments unchanged.
unsafe impl GlobalAlloc for Counter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

/// The bytes that `make` has allocated and not freed when it returns its value.
pub fn kept<T>(make: impl FnOnce() -> T) -> usize {
    LIVE.store(0, Relaxed);
    COUNTING.store(true, Relaxed);
    let _value = std::hint::black_box(make());
    COUNTING.store(false, Relaxed);
    LIVE.load(Relaxed).max(0) as usize
}

/// The most bytes that `work` has had allocated at once.
pub fn peak<T>(work: impl FnOnce() -> T) -> usize {
    PEAK.store(0, Relaxed);
    kept(work);
    PEAK.load(Relaxed) as usize
}

pub mod convert;
mod job_size;
pub mod parts;
mod repeats;
pub mod run;
pub mod score;
mod slices;
pub mod verify;
pub mod write;

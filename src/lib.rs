#![allow(dead_code, unused_imports)]
mod extract; mod linalg; pub mod offline; mod table; mod text;

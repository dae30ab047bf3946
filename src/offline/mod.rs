mod clusters; mod lexicon; mod mine; mod prepare; mod sections; mod syntax;
pub use prepare::*;

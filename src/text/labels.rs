//! What the tagger says of a token. The numbers are the tagger's outputs, so their order is part
//! of the model format.

macro_rules! labels {
    ($(#[$doc:meta])* $name:ident { $($variant:ident: $($source:literal)|*,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(crate) enum $name {
            #[default]
            Other,
            $($variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[Self::Other, $(Self::$variant,)*];

            /// From the name that spaCy's English pipelines use.
            #[cfg(feature = "offline")]
            pub fn from_spacy(name: &str) -> Self {
                match name {
                    $($($source)|* => Self::$variant,)*
                    _ => Self::Other,
                }
            }
        }
    };
}

labels! {
    /// A part of speech: the Penn Treebank's, merged where the frames do not care.
    Tag {
        Noun: "NN",
        Plural: "NNS" | "NNPS",
        Name: "NNP",
        Pronoun: "PRP" | "EX",
        Number: "CD",
        Determiner: "DT" | "PDT" | "PRP$",
        Adjective: "JJ" | "JJR" | "JJS",
        Adverb: "RB" | "RBR" | "RBS",
        Base: "VB",
        Present: "VBP",
        Third: "VBZ",
        Past: "VBD",
        Participle: "VBN",
        Ing: "VBG",
        Modal: "MD",
        To: "TO",
        Preposition: "IN",
        Particle: "RP",
        Conjunction: "CC",
        Wh: "WDT" | "WP" | "WP$" | "WRB",
        Possessive: "POS",
        Interjection: "UH",
        Mark: "." | "," | ":",
    }
}

labels! {
    /// A token's role towards its head.
    Role {
        Root: "ROOT",
        Subject: "nsubj" | "nsubjpass" | "csubj" | "csubjpass" | "expl",
        Auxiliary: "aux" | "auxpass",
        Object: "dobj",
        Recipient: "dative",
        Predicate: "attr" | "acomp" | "oprd",
        Preposition: "prep" | "agent",
        PrepositionObject: "pobj" | "pcomp",
        Adverbial: "advmod" | "npadvmod" | "neg",
        Adjunct: "advcl",
        Clause: "ccomp",
        OpenClause: "xcomp",
        Relative: "relcl" | "acl",
        Conjunct: "conj" | "parataxis",
        Coordinator: "cc" | "preconj",
        Subordinator: "mark",
        Determiner: "det" | "poss" | "predet",
        Modifier: "amod" | "nummod" | "quantmod",
        Compound: "compound" | "nmod",
        Particle: "prt",
        Interjection: "intj",
        Punctuation: "punct",
    }
}

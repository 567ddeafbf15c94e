//! What each function means: checks, type rules and composition.

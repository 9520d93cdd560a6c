"""`model: builtin`: rules and templates in place of a language model."""

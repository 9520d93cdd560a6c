"""The search model, which turns a text into a vector so that texts compare by meaning."""

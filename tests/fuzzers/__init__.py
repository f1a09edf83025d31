"""Random input, run briefly by the tests and for longer by hand."""

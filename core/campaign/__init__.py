"""A solo campaign: a company, its run of jobs, and the town between them."""

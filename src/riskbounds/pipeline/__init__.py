"""From the config to a list of jobs, for the Snakemake rules to name."""

# File names hold the digest of settings and code, so Snakemake's own records need not trigger anything.
rerun-triggers: mtime
rerun-incomplete: true
scheduler: greedy
show-failed-logs: true

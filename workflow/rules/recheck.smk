# A search over all laws leaves a proof file, and a table in results/unchecked/. Only the rule below reads that table.
job = Planned("recheck/{search}/{name}")


rule run_recheck:
    """Check a proof file by recheck.py, and give its table the column `rechecked`. Fail if a result is wrong."""
    input:
        settings=job.settings,
        table="results/unchecked/{search}/{name}.parquet",
        proof_file="results/{search}/{name}.proof.json",
    output:
        multiext("results/{search}/{name}", ".parquet", ".csv"),
    log:
        job.log,
    benchmark:
        job.benchmark
    wildcard_constraints:
        search="proofs|worst|minimax",
    priority: 1
    conda:
        "../envs/jobs.yaml"
    resources:
        **job.requests,
    shell:
        stage("recheck {input.settings:q} --output {output:q} 2> {log:q}")

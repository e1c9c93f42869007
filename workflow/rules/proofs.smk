rule proofs:
    """Prove or refute claims for all laws on a few outcomes."""
    input:
        target("proofs"),


job = Planned("proofs/{name}")


rule run_proofs:
    """Call rb.prove for the entries of `proofs` that have this name, which is by default that of their first claim."""
    input:
        settings=job.settings,
        rows=job.reads("results/rows/{population}.parquet"),
    output:
        "results/unchecked/proofs/{name}.parquet",
        "results/proofs/{name}.proof.json",
    log:
        job.log,
    benchmark:
        job.benchmark
    priority: 1
    conda:
        "../envs/jobs.yaml"
    resources:
        **job.requests,
    shell:
        stage("prove {input.settings:q} --output {output:q} 2> {log:q}")


job = Planned("proofs")


rule join_proofs:
    """Put all proofs into one table."""
    input:
        settings=job.settings,
        proofs=job.reads("results/proofs/{name}.parquet"),
    output:
        "results/proofs.parquet",
    log:
        job.log,
    benchmark:
        job.benchmark
    localrule: True
    conda:
        "../envs/jobs.yaml"
    resources:
        **job.requests,
    shell:
        stage("join {input.settings:q} --output {output:q} 2> {log:q}")

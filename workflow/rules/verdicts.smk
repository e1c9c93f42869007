rule verdicts:
    """Judge every claim."""
    input:
        target("verdicts"),


for claim in [] if ON_NODE else plan.config.claims:

    rule:
        """Judge this claim alone, and draw its figure."""
        name:
            claim
        input:
            target(claim),


job = Planned("certificate/{population}/{family}.delta{delta}.batch{batch}")


rule run_certificate:
    """Certify a classifier on each sample, and work out its true risk, for the claim `certificates`."""
    input:
        settings=job.settings,
        samples="results/data/{population}/batch{batch}.parquet",
        rows=job.reads("results/rows/{population}.parquet"),
    output:
        "results/certificate/{population}/{family}.delta{delta}.batch{batch}.parquet",
    log:
        job.log,
    benchmark:
        job.benchmark
    priority: 2
    conda:
        "../envs/jobs.yaml"
    resources:
        **job.requests,
    shell:
        stage("certificate {input.settings:q} --samples {input.samples:q} --output {output:q} 2> {log:q}")


job = Planned("verdicts/{claim}")


rule run_verdicts:
    """Judge one claim in all its cells. A user's statistics and learners are computed here."""
    input:
        settings=job.settings,
        fits=job.reads("results/erm/{population}/{family}.batch{batch}.parquet"),
        penalties=job.reads("results/penalty/{population}/{family}.batch{batch}.parquet"),
        certificates=job.reads("results/certificate/{population}/{family}.delta{delta}.batch{batch}.parquet"),
        rows=job.reads("results/rows/{population}.parquet"),
        families=job.reads("results/bind/{population}/{family}.parquet"),
    output:
        "results/verdicts/{claim}.parquet",
        "results/figures/{claim}.csv",
        "results/curves/{claim}.parquet",
        "results/figures/{claim}.curves.csv",
    log:
        job.log,
    benchmark:
        job.benchmark
    wildcard_constraints:
        claim=one_of("verdicts/"),
    priority: 1
    conda:
        "../envs/jobs.yaml"
    resources:
        **job.requests,
    shell:
        stage("verdicts {input.settings:q} --output {output:q} 2> {log:q}")


job = Planned("verdicts")


rule join_verdicts:
    """Put the verdicts of all claims into one table."""
    input:
        settings=job.settings,
        verdicts=job.reads("results/verdicts/{claim}.parquet"),
    output:
        "results/verdicts.parquet",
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


job = Planned("gate/{target}")


rule gate:
    """Print the summary of a target. Fail if a theorem is violated or refuted, or if a control stands.

    It reads the tables in results/verdicts/, hunts/, proofs/, worst/ and minimax/ that the target makes or rests on. It
    only waits for the target's other files, so that they are there even if it fails. Results that a command names by
    their paths make up the target requested-files.
    """
    input:
        settings=job.settings,
        results=job.inputs,
    output:
        "results/gate/{target}.passed",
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
        stage("gate {input.settings:q} --output {output:q} 2> {log:q}")

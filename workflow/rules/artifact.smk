rule artifact:
    """Pack the sources and the results for a referee."""
    input:
        target("artifact"),


job = Planned("artifact")


rule pack:
    """Zip the project's sources, the user's shared files, and the results.

    It reads report.html, config.yaml, verdicts.parquet, hunts.parquet, hunts/NAME.yaml and proofs.parquet under results/,
    this study's files in figures/ and paper/, its proof files, and its CSV files of proofs and quantities.
    Samples and fits stay out.
    """
    input:
        settings=job.settings,
        results=job.inputs,
    output:
        "results/artifact.zip",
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
        stage("artifact {input.settings:q} --output {output:q} 2> {log:q}")


rule verify:
    """Check the artifact's checksums, compute its results again in a scratch folder, and compare."""
    input:
        artifact_if_asked_for,
    log:
        "results/logs/verify.log",
    localrule: True
    conda:
        "../envs/jobs.yaml"
    threads: 1024  # as many as --cores allows
    shell:
        stage("verify 2> {log:q}")

# The entries of `quantities` that have one name make one figure, from up to three tables.
rule quantities:
    """Work out values, worst cases and minimax risks, and draw them."""
    input:
        target("quantities"),


job = Planned("evaluate/{name}")


rule run_evaluate:
    """Call rb.evaluate: the values of some quantities under one law."""
    input:
        settings=job.settings,
        rows=job.reads("results/rows/{population}.parquet"),
    output:
        multiext("results/evaluate/{name}", ".parquet", ".csv"),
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
        stage("evaluate {input.settings:q} --output {output:q} 2> {log:q}")


job = Planned("worst/{name}")


rule run_worst:
    """Call rb.worst: the supremum of some quantities over all laws on the outcomes."""
    input:
        settings=job.settings,
        rows=job.reads("results/rows/{population}.parquet"),
    output:
        "results/unchecked/worst/{name}.parquet",
        "results/worst/{name}.proof.json",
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
        stage("worst {input.settings:q} --output {output:q} 2> {log:q}")


job = Planned("minimax/{name}")


rule run_minimax:
    """Call rb.minimax: the least worst-case mean loss of any rule."""
    input:
        settings=job.settings,
        rows=job.reads("results/rows/{population}.parquet"),
    output:
        "results/unchecked/minimax/{name}.parquet",
        "results/minimax/{name}.proof.json",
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
        stage("minimax {input.settings:q} --output {output:q} 2> {log:q}")


job = Planned("figures/{name}")


rule draw_quantities:
    """Draw the curves, and their first panel alone for a paper's column."""
    input:
        settings=job.settings,
        under_one_law=job.reads("results/evaluate/{name}.parquet"),
        worst_cases=job.reads("results/worst/{name}.parquet"),
        minimax_risks=job.reads("results/minimax/{name}.parquet"),
    output:
        "results/figures/{name}.pdf",
        report("results/figures/{name}.png", category="Quantities"),
        "results/paper/{name}.1col.pdf",
        "results/pictures/{name}.json",
    log:
        job.log,
    benchmark:
        job.benchmark
    wildcard_constraints:
        name=one_of("evaluate/", "worst/", "minimax/"),
    conda:
        "../envs/jobs.yaml"
    resources:
        **job.requests,
    shell:
        stage("figure {input.settings:q} --output {output:q} 2> {log:q}")

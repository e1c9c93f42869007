# The default run. README.md in this folder explains every key.
seed: 2015
replicates: 200
draws: 1000
absolute: false
vc_constant: 4.92
memory_gb: null

# Definitions only: a population is used when an experiment names it.
populations:
  one_interval:
    kind: line
    breaks: [0.3, 0.7]
    noise: 0.1
  five_intervals:
    kind: line
    pieces: 10
    noise: 0.2
  uneven:
    kind: line
    breaks: [0.15, 0.45, 0.6, 0.7, 0.85, 0.88]
    noise: [0.05, 0.1, 0.2, 0.05, 0.3, 0.1, 0.15]
  breast_cancer_texture:
    kind: table
    dataset: breast_cancer
    features: [mean texture]
    positive: malignant
  breast_cancer:
    kind: table
    dataset: breast_cancer
    positive: malignant
  checkerboard:
    kind: checkerboard
    side: 12
    squares: 2
    noise: 0.1
  # With the finite family below, the lecture's two functions of risks 1/2 ∓ 1/√n, at n = 100.
  all_zero:
    kind: line
    pieces: 1

experiments:
  - population: one_interval
    family: intervals
    n: [30, 100, 300, 1000, 3000, 10000]
    show_n: 300
  - population: five_intervals
    family: intervals
    n: [30, 100, 300, 1000, 3000, 10000]
    show_n: 3000
  - population: uneven
    family: intervals
    n: [30, 100, 300, 1000, 3000, 10000]
    show_n: 3000
  - population: breast_cancer_texture
    family: intervals
    n: [30, 100, 300, 1000, 3000, 10000, 30000]
    show_n: 1000
  - population: all_zero
    family: {name: finite, functions: [[1, 0], [0, 1]], breaks: [0.4]}
    n: [10, 100, 1000]
  - {population: one_interval, family: finite_sets, n: [30, 300, 1000], show_n: 30, draws: 2}  # every draw gives 1/2
  - {population: breast_cancer_texture, family: thresholds, n: [30, 300, 3000], show_n: 300, draws: 200}
  - {population: uneven, family: polynomials, n: [30, 300, 3000], draws: 200}
  - population: five_intervals
    family: {name: histograms, max_k: 30, range: [0, 1]}
    n: [30, 300, 3000]
    draws: 200
  - {population: checkerboard, family: boxes, n: [30, 300, 3000], replicates: 100, draws: 256}
  - {population: checkerboard, family: halfplanes, n: [30, 300, 3000], replicates: 100, draws: 256}
  - &on_the_whole_table
    population: breast_cancer
    family: {name: trees, max_depth: 2}
    n: [100, 400, 1600]
    replicates: 40
    draws: 64
  - <<: *on_the_whole_table
    family: {name: trees, max_depth: 3, bins: 6}
  - <<: *on_the_whole_table
    family: {name: prunings, max_leaves: 16}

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

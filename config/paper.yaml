# For a cluster: more replicates and sign draws, and samples large enough for every bound to say something.
replicates: 1000
draws: 4000

populations:
  fifty_intervals:
    kind: line
    pieces: 100
    noise: 0.2
  breast_cancer_radius:
    kind: table
    dataset: breast_cancer
    features: [mean radius]
    positive: malignant

experiments:
  - population: one_interval
    family: &up_to_500 {name: intervals, max_k: 500}
    n: &sizes [30, 100, 300, 1000, 3000, 10000, 30000, 100000]
    show_n: 300
  - population: five_intervals
    family: *up_to_500
    n: *sizes
    show_n: 3000
  - population: uneven
    family: *up_to_500
    n: *sizes
    show_n: 3000
  - population: fifty_intervals
    family: *up_to_500
    n: *sizes
    show_n: 30000
  - population: breast_cancer_texture
    family: intervals
    n: *sizes
    show_n: 1000
  - population: breast_cancer_radius
    family: intervals
    n: *sizes
    show_n: 1000

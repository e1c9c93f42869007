# A first look at every family: snakemake --cores 8 --configfile config/quick.yaml
replicates: 20
draws: 64

experiments:
  - {population: five_intervals, family: intervals, n: [300, 3000]}
  - {population: breast_cancer_texture, family: intervals, n: 300}
  - {population: all_zero, family: {name: finite, functions: [[1, 0], [0, 1]], breaks: [0.4]}, n: 100}
  - {population: five_intervals, family: finite_sets, n: 300}
  - {population: breast_cancer_texture, family: thresholds, n: 300}
  - {population: five_intervals, family: polynomials, n: 3000}
  - {population: five_intervals, family: {name: histograms, max_k: 30, range: [0, 1]}, n: 3000}
  - {population: checkerboard, family: boxes, n: 300}
  - {population: checkerboard, family: halfplanes, n: 300}
  - {population: checkerboard, family: trees, n: 300}
  - {population: checkerboard, family: {name: prunings, max_leaves: 16}, n: 300}

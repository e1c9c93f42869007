# A first look: snakemake --cores 8 --configfile config/quick.yaml
replicates: 30
draws: 200

experiments:
  - population: five_intervals
    family: intervals
    n: [300, 3000]
  - population: breast_cancer_texture
    family: intervals
    n: [300, 3000]

inherit: false
populations:
  coin: {kind: points, eta: [0.25]}
proofs:
  - {claim: symmetrization, family: &constants {name: finite, functions: [[0], [1]]}, n: [2, 3]}
  - {claim: symmetrization, family: *constants, n: 2, constants: {factor: 0.5}}
quantities:
  - {name: error, population: coin, family: *constants, n: [1, 2], evaluate: {ERM: mean_estimation_error}}
  - {name: error, family: *constants, n: [1, 2], worst: {At worst: mean_estimation_error}, minimax: {Best: family}}
claims: [symmetrization]

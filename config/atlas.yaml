# The atlas: published inequalities, their controls, their misprints and their hunts. See docs/atlas.md.
#   snakemake --cores 8 --configfile config/atlas.yaml
inherit: false
title: An atlas of inequalities in learning theory
replicates: 400

populations:
  fair_coin: {kind: points, eta: [0.5]}
  biased_coin: {kind: points, eta: [0.45]}
  rare_label: {kind: points, eta: [0.0001]}
  rare_point: {kind: points, mass: [0.99, 0.01], eta: [0, 0]}
  two_rare_points: {kind: points, mass: [0.9, 0.05, 0.05], eta: [0, 0, 0]}
  two_points: {kind: points, mass: [0.45, 0.55], eta: [0, 0]}
  three_points: {kind: points, mass: [0.5, 0.3, 0.2], eta: [0.1, 0.6, 0.8]}
  four_clean_atoms: {kind: line, breaks: [0.25], atoms: 4}
  fifty_atoms: {kind: line, breaks: [0.3, 0.7], noise: 0.1, atoms: 50}
  fifty_clean_atoms: {kind: line, breaks: [0.3, 0.7], atoms: 50}
  one_box: {kind: cloud, points: 60, features: 2}
  always_one: {kind: outcomes, y: [0, 1], mass: [0, 1]}
  even_odds: {kind: outcomes, y: [0, 1]}
  one_in_ten: {kind: outcomes, y: [0, 1], mass: [9, 1]}
  one_in_a_hundred: {kind: outcomes, y: [0, 1], mass: [99, 1]}
  mostly_one: {kind: outcomes, y: [0, 1], mass: [3, 7]}
  mostly_half: {kind: outcomes, y: [0.5, 1], mass: [9, 1]}
  three_values: {kind: outcomes, y: [0, 0.5, 1], mass: [2, 5, 3]}
  five_scores: {kind: outcomes, y: [0, 0.25, 0.5, 0.75, 1], mass: [9, 5, 3, 2, 1]}
  eight_outcomes: {kind: outcomes, mass: [1, 1, 1, 1, 1, 1, 1, 1]}
  twelve_outcomes: {kind: outcomes, mass: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}
  two_noisy_cells: {kind: points, mass: [0.6, 0.4], eta: [0.2, 0.7]}
  shifted_pair: {kind: outcomes, y: [0.9, 1], test_mass: [1, 9]}
  shifted_scores: {kind: outcomes, y: [0, 0.5, 1], mass: [7, 2, 1], test_mass: [2, 3, 5]}
  shifted_points: {kind: outcomes, x: [0, 1, 2], y: [0, 1, 1], mass: [5, 3, 2], test_mass: [2, 2, 6]}
  four_outcomes: {kind: outcomes, y: [0, 0.25, 0.5, 1]}
  always_largest: {kind: outcomes, y: [0, 0.5, 1], mass: [0, 0, 1]}
  one_likely: {kind: outcomes, y: [0, 0.5, 1], mass: [6, 2, 2]}
  mirror_images: {kind: outcomes, y: [0, 1], mass: [7, 3], test_mass: [3, 7]}
  two_laws: {kind: outcomes, y: [0, 0.5, 1], mass: [2, 5, 3], test_mass: [4, 4, 2]}
  nine_ones: {kind: points, eta: [1, 1, 1, 1, 1, 1, 1, 1, 1]}
  four_rare_points: {kind: points, mass: [0.8, 0.05, 0.05, 0.05, 0.05], eta: [0, 0, 0, 0, 0]}
  zero_on_two_points: {kind: outcomes, x: [0, 1], y: [0, 0]}
  noisy_regression: {kind: outcomes, x: [0, 0, 1], y: [0, 0.7, 1], mass: [3, 2, 5]}
  noisy_constant: {kind: outcomes, x: [0, 0], y: [0, 1], mass: [7, 3]}
  three_classes: {kind: outcomes, x: [0, 0, 1, 1], y: [0, 1, 2, 0], mass: [5, 1, 3, 1]}
  # Laws at which a hunt has refuted a control
  four_zeros: {kind: points, eta: [0, 0, 0, 0]}
  three_to_four: {kind: points, mass: [3, 4], eta: [0, 0]}
  three_to_two: {kind: points, mass: [3, 2], eta: [1, 0]}
  rare_coin: {kind: points, mass: [99, 1], eta: [0, 0.5]}
  two_in_three: {kind: points, mass: [1], eta: [0.66]}
  nearly_even_points: {kind: points, mass: [1, 0.9], eta: [0, 0]}
  noisy_and_clean: {kind: points, mass: [2, 1], eta: [0.7, 1]}
  five_fair_coins: {kind: points, mass: [1, 1, 1, 1, 1], eta: [0.5, 0.5, 0.5, 0.5, 0.5]}
  six_scores: {kind: outcomes, y: [0, 0.01, 0.09, 0.1, 0.5, 1], mass: [1, 1, 1, 1, 2, 5]}
  far_shift: {kind: outcomes, y: [0, 1], mass: [99, 1], test_mass: [1, 99]}
  mostly_second: {kind: outcomes, mass: [1, 100, 1]}
  ten_to_seven: {kind: outcomes, y: [0, 1], mass: [1, 0.7]}
  five_to_four: {kind: outcomes, y: [0, 1], mass: [1, 0.8]}
  fair_response: {kind: outcomes, x: [0, 0], y: [0, 1], mass: [1, 1]}
  one_of_five_likely: {kind: points, mass: [4, 1, 1, 1, 1], eta: [0, 0, 0, 0, 0]}

claims:
  - hoeffding
  - chernoff_kl
  - bernstein
  - slud
  - binomial_mean
  - test_set
  - finite_class
  - consistent_finite
  - occam
  - massart_noise
  - holdout_selection
  - sauer_shelah
  - massart_lemma
  - haussler_packing
  - vc_entropy
  - vc_inequality
  - growth_bound
  - relative_deviation
  - consistent_vc
  - rademacher_bound
  - contraction
  - chaining
  - desymmetrization
  - supremum_variance
  - bousquet
  - klein_rio
  - local_rademacher
  - lugosi_wegkamp
  - realizable_lower
  - agnostic_lower
  - pac_bayes_kl
  - catoni
  - pac_bayes_lambda
  - c_bound
  - margin_variance
  - compression
  - stable_compression
  - campi_garatti
  - one_inclusion
  - minimax_excess
  - dkw
  - binomial_reaches_mean
  - kl_moment
  - vc_rademacher
  - hoeffding_kl
  - bennett
  - bernstein_variance
  - maurer_pontil
  - sample_deviation
  - audibert_munos_szepesvari
  - kearns_saul
  - bentkus
  - betting_wealth
  - unexpected_bernstein
  - split_kl
  - weissman
  - bretagnolle_huber_carol
  - empirical_variation
  - method_of_types
  - mardia
  - agrawal
  - laplace_kl
  - laplace_chi_square
  - missing_mass_mean
  - missing_mass_tails
  - good_turing_bias
  - good_turing_upper
  - histogram_rule
  - split_conformal
  - conformal_training_conditional
  - conformal_risk_control
  - importance_weighting
  - domain_divergence
  - weighted_conformal
  - pac_bayes_kl_bounded
  - pac_bayes_kl_anytime
  - pac_bayes_fast_rate
  - pac_bayes_split_kl
  - pac_bayes_empirical_bernstein
  - pac_bayes_variance
  - pac_bayes_multinomial
  - tandem
  - xu_raginsky
  - bu_zou_veeravalli
  - cmi_bounds
  - cmi_interpolating
  - uniform_stability
  - hypothesis_stability
  - pointwise_stability
  - bagging_stability
  - exponential_weights
  - progressive_mixture
  - central_condition
  - star_geometry
  - q_aggregation
  - natarajan
  - selective_coverage
  - reject_hinge
  - le_cam
  - bretagnolle_huber
  - assouad
  - fano
  - unseen_labels
  - noisy_lower
  - stringer
  - binomial_moment
  - which_bound

checks:
  # One function
  hoeffding:
    - {example: &half {name: one_function, risk: 0.5}, n: [30, 100, 300, 1000, 3000, 10000], at: {epsilon: 0.1}, control: {exponent: 2.1}}
    - {example: &tenth {name: one_function, risk: 0.1}, n: [100, 300, 1000, 3000], at: {epsilon: 0.1}}
  chernoff_kl:
    - {example: *tenth, n: [10, 30, 100, 300, 1000], control: {factor: 0.99}}
  bernstein:
    - {example: *tenth, n: [100, 300, 1000, 3000, 10000], at: {delta: 0.01}, control: {C: 0.8}, as_printed: three_under_the_root}
  slud:
    - {example: {name: one_function, risk: 0.45}, n: [1, 3, 11, 31, 101, 301, 1001], control: {exponent: 0.5}}
  binomial_mean:
    - {example: *half, n: [1, 2, 4, 10, 30, 100], control: {chance: 0.251}}
    - {example: {name: one_function, risk: 0.01}, n: [28, 29, 100, 300, 1000], control: {least_mean: 0.28}}
  test_set:
    - {example: *tenth, n: [29, 100, 300, 1000, 10000], control: {factor: 0.9}}

  # Finite classes
  finite_class:
    - &opposites {population: biased_coin, family: {name: finite, functions: [[0], [1]]}, n: [11, 31, 101, 301, 1001], control: {C: 0.2}}
    - &five_bins {population: fifty_atoms, family: {name: histograms, max_k: 5, range: [0, 1]}, k: 5, n: [30, 100, 1000], replicates: 500}
  consistent_finite:
    - &rare_error {population: rare_point, family: {name: finite, functions: [[0, 1], [0, 0]]}, n: [200, 290, 370, 500, 1000], control: {C: 0.5}}
  occam:
    - {<<: *opposites, control: {factor: 0.6}}
    - {population: three_points, family: thresholds, n: [3, 10, 20], at: {decay: 0.5}}
  massart_noise:
    - {<<: *opposites, n: [101, 301, 801, 1501], control: {C: 0.25}}
  holdout_selection:
    - {<<: *opposites, n: [101, 301, 1001, 2001], control: {factor: 0.5}}
    - *five_bins

  # Counting
  sauer_shelah:
    - &few_atoms {population: four_atoms, family: {name: intervals, max_k: 1}, n: [2, 3, 4, 6], control: {factor: 0.99}}
    - &many_atoms {population: fifty_atoms, family: thresholds, n: [10, 30, 100]}
  massart_lemma:
    - {<<: *few_atoms, control: {factor: 0.8}}
    - *many_atoms
  haussler_packing:
    - {<<: *few_atoms, control: []}
    - *many_atoms
    - {population: four_zeros, family: {name: finite, functions: [[0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0], [0, 0, 1, 1], [0, 1, 0, 0], [0, 1, 0, 1], [0, 1, 1, 0], [0, 1, 1, 1], [1, 0, 0, 0], [1, 0, 0, 1], [1, 0, 1, 0], [1, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 1], [1, 1, 1, 0], [1, 1, 1, 1]]}, n: 1, control: {C: 0.61}, label: &refuting Where the control fails}
  vc_entropy:
    - {<<: *rare_error, n: [1, 3, 10, 30, 100], control: {factor: 0.98}}
    - {<<: *few_atoms, control: []}

  # VC bounds
  vc_inequality:
    - {example: {name: two_point, gap: 0.1}, n: [300, 1000, 3000, 10000], at: {epsilon: 0.1}}
    - {<<: *many_atoms, n: 1000, at: {epsilon: 0.3}}
    - {population: three_to_four, family: {name: finite, functions: [[1, 0]]}, n: 1985, at: {epsilon: 0.2}, control: {C: 0.48}, label: *refuting}
  growth_bound:
    - {example: {name: shattered, atoms: 100}, n: [3, 10, 50], control: {C: 0.5}}
    - {<<: *many_atoms, n: [30, 100, 1000]}
    - {population: all_zero, family: finite_sets, n: 1000, as_printed: unit_range}
  relative_deviation:
    - {example: *tenth, n: [100, 300, 1000, 3000], at: {epsilon: 0.3}, control: {C: 1}}
    - {<<: *many_atoms, n: 1000, at: {epsilon: 0.22}}
  consistent_vc:
    - {<<: *rare_error, n: [290, 1000, 3000, 10000], control: []}
    - {population: fifty_clean_atoms, family: {name: intervals, max_k: 1}, n: [30, 100]}
    - {population: three_to_two, family: {name: finite, functions: [[1, 1], [1, 0]]}, n: 26, at: {delta: 0.000001}, control: {C: 0.37}, label: *refuting}

  # Rademacher averages
  rademacher_bound:
    - {example: *half, n: [30, 100, 300, 1000, 10000], at: {delta: 0.001}, control: {C: 0.25}}
    - {<<: *many_atoms, n: [100, 1000]}
  contraction:
    - {<<: *few_atoms, at: {kink: [1, 1.9]}, control: {factor: 0.85}}
  chaining:
    - {<<: *few_atoms, control: {C: 0.75}}
    - *many_atoms
  desymmetrization:
    - {population: rare_label, family: &one {name: finite, functions: [[0]]}, n: [10, 30, 100], control: {factor: 1.8}}
    - {<<: *few_atoms, control: []}

  # The supremum
  supremum_variance:
    - {population: three_points, family: {name: finite, functions: [[0, 1, 1], [0, 0, 1], [0, 0, 0]]}, n: [1, 3, 10, 20]}
    - {population: two_rare_points, family: &singletons {name: finite, functions: [[1, 0, 1], [1, 1, 0]]}, n: [1, 3, 10, 30, 100]}
    - {population: rare_coin, family: {name: finite, functions: [[1, 0], [1, 1]]}, n: 1, control: {factor: 0.98}, label: *refuting}
  bousquet:
    - {example: *tenth, n: 1000, at: {t: [5, 10, 20, 40, 80]}, control: {C: 1}}
    - {population: two_rare_points, family: *singletons, n: 100, at: {t: [1, 2, 3, 4]}}
  klein_rio:
    - {example: *half, n: 10000, at: {t: [50, 100, 200, 400, 800]}, control: {C: 1}}
    - {population: two_rare_points, family: *singletons, n: 100, at: {t: [0.5, 1, 2]}}

  # Localisation
  local_rademacher:
    - {population: fair_coin, family: *one, n: [30, 300, 1000, 3000], at: {K: 5}}
    - {population: two_points, family: {name: finite, functions: [[0, 0], [1, 0]]}, n: [1000, 2000]}
    - {population: two_in_three, family: {name: finite, functions: [[1]]}, n: 7, at: {delta: 0.04, K: 1.1}, control: {scale: 0.017}, label: *refuting}
  lugosi_wegkamp:
    - {population: two_points, family: {name: finite, functions: [[1, 0], [0, 1]], members: [[0], [0, 1]]}, n: [100, 300, 2000]}
    - {population: nearly_even_points, family: {name: finite, functions: [[1, 0], [0, 1]], members: [[1], [0, 1]]}, n: 237, control: {scale: 0.0051}, label: *refuting}

  # Lower bounds
  realizable_lower:
    - {example: {name: rare_points, V: 2}, n: [1, 10, 100, 1000], control: {chance: 0.38}}
    - {example: {name: rare_points, V: 33}, n: [1, 8, 30, 100], as_printed: any_n}
  agnostic_lower:
    - {example: {name: noisy_points, V: 1, margin: 0.08}, n: [1, 5, 19, 206, 207, 1249], control: {chance: 0.37}, as_printed: eight_v}
    - {example: {name: noisy_points, V: 16, margin: 0.08}, n: [10, 30, 100, 312]}

  # PAC-Bayes and majority votes
  pac_bayes_kl:
    - {example: *half, n: [10, 30, 100, 300, 1000]}
    - *five_bins
    - {population: fair_coin, family: *one, n: 1, at: {delta: 0.99, decay: 1}, control: {factor: 0.98}}
  catoni:
    - {example: *tenth, n: [20, 30, 50, 100, 300], at: {c: 5}, control: {C: 0.3}}
    - *five_bins
  pac_bayes_lambda:
    - {example: *tenth, n: [100, 300, 1000, 10000]}
    - *five_bins
    - {population: noisy_and_clean, family: {name: finite, functions: [[0, 1], [1, 0]]}, n: 1, at: {delta: 0.99, decay: 1}, control: {C: 1.1}, label: *refuting}
  c_bound:
    - {population: three_points, family: {name: finite, functions: [[0, 1, 1], [0, 0, 1], [0, 1, 0]]}, n: 1, at: {decay: [0.25, 0.5, 0.75, 1]}}
    - {population: two_points, family: {name: finite, functions: [[0, 0], [1, 0]]}, n: 1, at: {decay: [0.25, 0.5, 0.75, 1]}, control: {factor: 0.99}}
  margin_variance:
    - {population: three_points, family: thresholds, n: 1, at: {decay: [0.25, 0.5, 0.75, 1]}}
    - {population: fair_coin, family: {name: finite, functions: [[1], [1]]}, n: 1, at: {decay: 1}, control: {factor: 0.99}, as_printed: without_the_label}

  # Compression, and leaving one out
  compression:
    - {population: fair_coin, family: *one, n: [5, 8, 12, 20, 40], as_printed: n_trials}
    - {<<: *opposites, n: [1, 5, 11, 31], at: {delta: 0.56}, control: {factor: 0.9}}
  stable_compression:
    - {population: four_clean_atoms, family: {name: intervals, max_k: 1}, n: [2, 5, 10, 15], control: {factor: 0.4}}
    - {population: one_box, family: boxes, n: [10, 30], replicates: 1000}
  campi_garatti:
    - {population: four_clean_atoms, family: {name: intervals, max_k: 1}, n: [2, 5, 10, 15], at: {delta: 0.2}, control: {factor: 0.25}}
    - {population: noise_free, family: {name: intervals, max_k: 1}, n: [10, 100], at: {delta: 0.2}}
  one_inclusion:
    - {population: four_clean_atoms, family: thresholds, n: [1, 2, 5, 10], control: {factor: 0.5}}
    - {population: four_clean_atoms, family: {name: intervals, max_k: 1}, n: [2, 5, 10]}

  # Best constants
  minimax_excess:
    - {example: {name: noisy_points, V: 1, margin: 0.024}, n: [10, 100, 1000, 5000], control: {c: 0.169}}
    - {example: {name: noisy_points, V: 8, margin: 0.1}, n: [10, 100, 450, 1000]}
    - {example: {name: noisy_points, V: 64, margin: 0.999}, n: [8, 32, 128], control: {c: 0.21}}
  dkw:
    - {example: kolmogorov, n: [10, 100, 1000], control: {C: 1.9}}
  binomial_reaches_mean:
    - {example: {name: one_function, risk: 0.501}, n: [2, 4, 10, 30, 100], control: {chance: 0.252}}
  kl_moment:
    - {example: *half, n: [1, 3, 10, 100, 1000, 10000], control: {C: 1.99}}
  vc_rademacher:
    - {example: kolmogorov, n: [10, 100, 1000, 10000], control: {C: 0.79}}
    - {<<: *many_atoms, n: [100, 1000]}

  # Bounded variables
  hoeffding_kl:
    - {population: one_in_ten, n: [10, 28, 100, 300, 1000], control: {C: 0.9}}
    - {population: three_values, n: [10, 30]}
    - {population: always_one, n: 10, as_printed: weak_inequality}
  bennett:
    - {population: one_in_a_hundred, n: 1000, at: {t: [5, 10, 20, 40, 80]}, control: {exponent: 1.1}}
    - {population: three_values, n: 30, at: {t: [2, 4, 8]}}
  bernstein_variance:
    - {population: even_odds, n: 10000, at: {t: [50, 100, 200, 400]}, control: {C: 1.6}}
    - {population: three_values, n: 30, at: {t: [2, 4, 8]}}
  maurer_pontil:
    - {population: one_in_a_hundred, n: [100, 250, 1000, 3000], control: {C: 0.6}}
    - {population: three_values, n: [30, 100]}
  sample_deviation:
    - {population: one_in_a_hundred, n: [100, 290, 1000, 3000], control: {C: 0.9}}
    - {population: three_values, n: [30, 100]}
  audibert_munos_szepesvari:
    - {population: one_in_a_hundred, n: [100, 250, 1000, 3000], control: {C: 0.6}}
    - {population: three_values, n: [50, 100]}
  kearns_saul:
    - {population: one_in_ten, n: 1, at: {t: [1, 2, 4.4, 8]}, control: {C: 4.01}}
    - {population: three_values, n: 1, at: {t: [0.5, 1, 2, 4]}}
  bentkus:
    - {population: mostly_half, n: [2, 4, 10, 30], at: {t: 0.5}, control: {C: 1}}
    - {population: three_values, n: [4, 12, 40]}
  betting_wealth:
    - {population: even_odds, n: [5, 10, 20]}
    - {population: three_values, n: 8, at: {delta: 0.2}}
    - {population: even_odds, family: {name: finite, losses: [[1, 0]]}, n: 1, at: {delta: 0.99}, control: {power: 0.98}}
  unexpected_bernstein:
    - {population: one_in_a_hundred, n: 1, at: {rate: [0.1, 0.5, 0.9]}, control: {factor: 0.98}}
    - {population: three_values, n: 1, at: {rate: [0.1, 0.5, 0.9]}}
  split_kl:
    - {population: one_in_ten, n: [10, 28, 100, 300], control: {C: 0.9}}
    - {population: three_values, n: [10, 30]}
    - {population: always_one, n: 10, as_printed: weak_split_inequality}

  # The empirical law
  weissman:
    - {population: even_odds, n: [10, 100, 1000, 3000], at: {epsilon: 0.2}, control: {C: 3.7}}
    - {population: one_in_ten, n: [100, 300], at: {epsilon: 0.2}}
    - {population: three_values, n: [30, 100]}
  bretagnolle_huber_carol:
    - {population: even_odds, n: [100, 300, 1000, 3000], at: {epsilon: 0.2}, control: {C: 1.8}}
    - {population: three_values, n: [30, 100]}
    - {population: twelve_outcomes, n: 4, at: {epsilon: 1.25}, control: {base: 1}}
  empirical_variation:
    - {population: eight_outcomes, n: [2, 4, 8], control: {C: 0.8}}
    - {population: three_values, n: [3, 10, 30, 100]}
  method_of_types:
    - {population: three_values, n: [1, 3, 10, 30], control: {power: 0.5}}
  mardia:
    - {population: even_odds, n: [3, 10, 30], at: {epsilon: 0.69}, control: {C: 1.9}}
    - {population: three_values, n: [10, 30, 100]}
  agrawal:
    - {population: three_values, n: [1, 3, 10, 30], at: {share: 0.25}, control: {power: 0.5}}
  laplace_kl:
    - {population: one_in_a_hundred, n: [1, 3, 10, 30]}
    - {population: always_one, n: [1, 3, 10, 30], control: {factor: 0.99}}
    - {population: three_values, n: [3, 10, 30]}
  laplace_chi_square:
    - {population: three_values, n: [1, 3, 10, 30], control: {factor: 0.9}}

  # Missing mass
  missing_mass_mean:
    - {population: eight_outcomes, n: [4, 6, 8], control: {C: 0.34}}
    - {population: three_values, n: [3, 10, 30]}
  missing_mass_tails:
    - {population: mostly_one, n: [3, 10, 30, 100], at: {epsilon: 0.69}, control: {exponent: 2.6}}
    - {population: eight_outcomes, n: [4, 6], at: {epsilon: 0.05}}
  good_turing_bias:
    - {population: one_in_a_hundred, n: [1, 3, 10, 100], control: {factor: 0.95}}
    - {population: five_scores, n: [3, 10]}
  good_turing_upper:
    - {population: mostly_one, n: [8, 200, 400, 1000]}
    - {population: five_fair_coins, family: {name: finite, functions: [[0, 1, 1, 1, 1]]}, n: 6, at: {delta: 0.002}, control: {C: 0.71}, label: *refuting}
  histogram_rule:
    - {population: two_noisy_cells, family: &two_actions {name: finite, functions: [[0, 0], [1, 1]]}, n: [1, 3, 10, 20], at: {epsilon: 0.1}}
    - {<<: *opposites, n: [101, 301, 1001, 3001], at: {epsilon: 0.099}, control: {exponent: 6}}

  # Conformal prediction
  split_conformal:
    - {population: five_scores, n: [4, 9, 19], at: {alpha: 0.05}, control: {own: 0}}
    - {population: one_in_ten, n: [9, 19, 49, 99]}
    - {population: six_scores, n: 5, at: {alpha: 0.84}, control: {factor: 0.92}, label: *refuting}
  conformal_training_conditional:
    - {population: one_in_ten, n: [19, 39, 99, 299], at: {alpha: 0.05, epsilon: 0.099}, control: {factor: 0.9}}
    - {population: five_scores, n: [9, 14], at: {alpha: 0.2, delta: 0.5}}
  conformal_risk_control:
    - {population: three_values, family: &thresholded {name: finite, losses: [[0, 1, 1], [0, 0.5, 1], [0, 0, 0]]}, n: [1, 4, 9, 19], at: {alpha: [0.15, 0.5]}}
    - {population: mostly_second, family: *thresholded, n: 1, at: {alpha: 0.99}, control: {B: 0.98}, label: *refuting}

  # Shift
  importance_weighting:
    - {population: shifted_pair, n: [30, 100, 300, 1000], at: {delta: 0.01}, control: {C: 0.8}}
    - {population: shifted_scores, n: [30, 100]}
  domain_divergence:
    - {population: shifted_points, family: {name: finite, functions: [[0, 1, 1], [0, 1, 0]]}, n: 1, control: {factor: 0.99}}
    - {population: shifted_points, family: thresholds, n: 1}
  weighted_conformal:
    - {population: shifted_scores, n: [4, 9, 19, 49], at: {alpha: 0.25}, control: {power: 0}}
    - {population: far_shift, n: 1, at: {alpha: 0.9999}, control: {factor: 0.98}, label: *refuting}

  # PAC-Bayes for real losses
  pac_bayes_kl_bounded:
    - &real_losses {population: three_values, family: {name: finite, losses: [[0, 0.5, 1], [1, 0, 0.5], [0.5, 1, 0]]}, n: [3, 10, 30]}
    - &one_loss {population: even_odds, family: {name: finite, losses: [[0, 1]]}, n: [10, 30, 100, 300]}
    - {population: even_odds, family: {name: finite, losses: [[0, 1]]}, n: 1, at: {delta: 0.9, decay: 1}, control: {factor: 0.89}}
  pac_bayes_kl_anytime:
    - {<<: *one_loss, n: [10, 100], control: {factor: 0.2}, as_printed: minus_in_kl}
    - {<<: *real_losses, n: [3, 10]}
  pac_bayes_fast_rate:
    - {<<: *one_loss, population: one_in_a_hundred, n: [300, 500, 1000, 3000], control: {factor: 0.2}}
    - *real_losses
  pac_bayes_split_kl:
    - {<<: *one_loss, control: {factor: 0.15}}
    - *real_losses
    - {population: always_largest, family: {name: finite, losses: [[0, 0.5, 1]]}, n: 10, as_printed: reaches_the_bound}
  pac_bayes_empirical_bernstein:
    - {<<: *one_loss, n: [30, 300, 3000]}
    - {<<: *real_losses, n: [30, 60]}
    - {population: even_odds, family: {name: finite, losses: [[0, 1]]}, n: 1994, at: {delta: 0.0000018, decay: 1}, control: {C: 0.59}}
  pac_bayes_variance:
    - {<<: *one_loss, population: one_in_a_hundred, n: [30, 100, 300, 1000], at: {rate: 0.1}, control: {C: 0.45}}
    - {<<: *real_losses, at: {rate: 1, delta: 0.3}}
  pac_bayes_multinomial:
    - {population: four_outcomes, family: {name: finite, losses: [[0, 0.25, 0.5, 1]]}, n: [10, 20, 30]}
    - {<<: *real_losses, n: [10, 30]}
    - {population: even_odds, family: {name: finite, losses: [[0, 1]]}, n: 1, at: {delta: 0.99, decay: 1}, control: {factor: 0.97}}
  tandem:
    - {population: three_classes, family: {name: finite, functions: [[0, 2], [1, 2], [0, 0]]}, n: [10, 20], at: {delta: 0.5}}
    - {population: two_points, family: {name: finite, functions: [[0, 0], [1, 0]]}, n: [30, 100], control: {C: 3.9}}

  # Information
  xu_raginsky:
    - &two_sides {population: even_odds, family: {name: finite, losses: [[0, 1], [1, 0]]}, n: [1, 3, 10, 30], at: {rate: 0.1}, control: {C: 0.49}}
    - *real_losses
  bu_zou_veeravalli:
    - *two_sides
    - *real_losses
  cmi_bounds:
    - {<<: *two_sides, n: [1, 2, 3], control: {C: 0.95}}
    - {<<: *two_sides, population: one_in_ten, n: [1, 2, 4], at: {rate: 1}, control: []}
    - {<<: *real_losses, n: [1, 2]}
  cmi_interpolating:
    - {population: one_in_a_hundred, family: {name: finite, losses: [[0, 0], [0, 1]]}, n: [1, 2, 3], at: {decay: 0.1}, control: {factor: 0.95}}

  # Stability
  uniform_stability:
    - {<<: *two_sides, family: &close_losses {name: finite, losses: [[0, 1], [0.1, 0.9], [0, 0.9]]}, n: [10, 30, 100], at: {rate: 0.01}, control: {C: 0.1}}
    - {<<: *two_sides, family: {name: finite, losses: [[0, 1], [0.5, 0.5]]}, n: [10, 30], at: {rate: 0.01, delta: 0.5}, control: []}
  hypothesis_stability:
    - {<<: *two_sides, family: *close_losses, n: [10, 30, 100], at: {delta: 0.15}, control: []}
    - {<<: *real_losses, n: [10, 20], at: {rate: 0.01, delta: 0.9}}
    - {population: ten_to_seven, family: {name: finite, losses: [[0, 1], [0, 1]]}, n: 2, at: {delta: 0.3, rate: 0.01}, control: {C: 0.1}, label: *refuting}
  pointwise_stability:
    - {<<: *two_sides, family: *close_losses, n: [10, 30, 100], at: {delta: 0.15}, control: []}
    - {population: nine_ones, family: {name: finite, functions: [[1, 1, 1, 1, 1, 1, 1, 1, 1]]}, n: 2, at: {delta: 0.5}, as_printed: removing_an_example}
    - {population: five_to_four, family: {name: finite, losses: [[0, 1], [0, 1]]}, n: 2, at: {delta: 0.3, rate: 0.01}, control: {C: 0.072}, label: *refuting}
  bagging_stability:
    - {population: even_odds, n: [2, 4, 10, 20], at: {size: [1, 3]}, control: {C: 4.01}}
    - {population: three_values, n: [4, 6, 10], at: {size: 3}}

  # Aggregation and fast rates
  exponential_weights:
    - {<<: *two_sides, n: [2, 4, 6, 8], at: {}, control: {C: 0.4}}
    - {<<: *real_losses, n: [3, 5]}
  progressive_mixture:
    - {population: zero_on_two_points, family: {name: finite, functions: [[1, 1], [0.8, 0.8]], loss: square}, n: [3, 10, 30], control: {C: 1.8}}
    - &three_fits {population: noisy_regression, family: {name: finite, functions: [[0.2, 0.9], [0.5, 0.5], [0.8, 1]], loss: square}, n: [2, 5, 10]}
  central_condition:
    - {population: one_in_a_hundred, family: {name: finite, losses: [[0, 0], [0, 1]]}, n: [290, 1000, 2000, 3000], control: {C: 0.75}}
    - {population: one_in_ten, family: {name: finite, losses: [[0, 1], [0.5, 0]]}, n: [30, 100, 300], at: {eta: 0.8}}
  star_geometry:
    - {population: zero_on_two_points, family: {name: finite, functions: [[0.6, 0.8], [0.8, 0.6], [0.352, 0.936]], loss: square}, n: [2, 3, 4], control: {C: 8.8}}
    - *three_fits
  q_aggregation:
    - {population: noisy_constant, family: {name: finite, functions: [[0], [1]], loss: square}, n: [1, 10, 100, 5000], at: {delta: 0.25}}
    - {population: fair_response, family: {name: finite, functions: [[1], [0.3]], loss: square}, n: 46, at: {delta: 0.00002}, control: {beta: 0.33}, label: *refuting}

  # Several classes, and abstention
  natarajan:
    - {population: three_classes, family: {name: finite, functions: [[0, 0], [0, 1], [0, 2], [1, 0], [1, 3], [2, 1], [2, 3], [3, 2], [3, 3]]}, n: 1, control: {exponent: 1}}
    - {population: three_points, family: thresholds, n: 1}
  selective_coverage:
    - {population: four_rare_points, family: &one_error {name: finite, functions: [[0, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 1]]}, n: [10, 25], at: {delta: 0.5}}
    - {population: rare_point, family: {name: finite, functions: [[0, 1], [0, 0]]}, n: [500, 1000]}
    - {population: one_of_five_likely, family: *one_error, n: 10, at: {delta: 0.26}, control: {factor: 0.33}, label: *refuting}
  reject_hinge:
    - {population: fair_coin, family: {name: finite, functions: [[0]]}, n: 1, at: {score: [0.41, 0.6, 1, 1.5]}, control: {factor: 0.95}}
    - {population: three_points, family: thresholds, n: 1, at: {score: [0.1, 0.5, 0.7, 1.2], t: [0.4, 0.6]}}

  # Lower bounds from laws that a sample cannot tell apart
  le_cam:
    - {population: mirror_images, n: [1, 3, 10, 30], control: {C: 0.501}}
    - &two_laws {population: two_laws, n: [1, 3, 10]}
  bretagnolle_huber:
    - {population: mirror_images, n: [1, 3, 10, 30], control: {C: 0.85}}
    - *two_laws
  assouad:
    - {example: {name: noisy_points, V: 4, margin: 0.2}, n: [1, 10, 30, 100]}
    - {example: {name: noisy_points, V: 1, margin: 0.9}, n: [1, 2, 3, 5], control: {C: 0.27}}
  fano:
    - {population: one_likely, n: [1, 3, 10], control: {factor: 1.01}}
    - {population: three_values, n: [1, 3, 10]}
  unseen_labels:
    - {example: random_target, n: [1, 3, 10, 30], control: {chance: 0.501}}
  noisy_lower:
    - {example: {name: noisy_points, V: 2, margin: 0.13}, n: [26, 30, 36]}
    - {example: {name: noisy_points, V: 320, margin: 0.5}, n: 1, as_printed: from_one_example}
    - {example: {name: noisy_points, V: 2, margin: 0.13}, n: 33, control: {chance: 0.51}}

  # Open questions
  stringer:
    - {population: one_in_ten, n: [28, 29, 60], control: {factor: 0.9}}
    - {population: three_values, n: [6, 8, 20, 40]}
  binomial_moment:
    - {population: even_odds, n: [1, 2, 3, 10, 30], at: {share: 0.1}, control: {C: 1}}

  which_bound:
    - &same_samples
      population: one_interval
      family: {name: histograms, max_k: 10, range: [0, 1]}
      k: 10
      n: [5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000]
      replicates: 60
      label: Histograms with 10 bins, on a noisy interval
    - {<<: *same_samples, n: 5000, control: {factor: 0.45}}
    - {<<: *same_samples, population: breast_cancer, family: {name: trees, max_depth: 2, bins: 8}, k: 4, draws: 16, label: "Trees with 4 leaves, on the breast-cancer table"}

# A hunt for the least value of one constant of each statement. Without a population or family, any law and class is tried.
hunts:
  - {claim: hoeffding, constant: exponent, sharp: 2, example: &any_risk {name: one_function, risk: {between: [0.0001, 0.9999]}}, n: &any_n {between: [1, 10000], log: true}, evaluations: 600}
  - {claim: chernoff_kl, constant: factor, sharp: 1, example: *any_risk, n: *any_n, evaluations: 300}
  - {claim: bernstein, constant: C, sharp: 2, example: *any_risk, n: *any_n, evaluations: 600}
  - {claim: slud, constant: exponent, sharp: 1, example: *any_risk, n: *any_n, evaluations: 300}
  - {claim: binomial_mean, constant: chance, sharp: 0.25, example: *any_risk, n: {between: [1, 100], log: true}, evaluations: 2000}
  - {claim: test_set, constant: factor, sharp: 1, example: *any_risk, n: *any_n, evaluations: 300}
  - {claim: finite_class, constant: C, sharp: 0.5, evaluations: 2000}
  - {claim: consistent_finite, constant: C, sharp: 1, evaluations: 2000}
  - {claim: occam, constant: factor, sharp: 1, evaluations: 1000}
  - {claim: massart_noise, constant: C, evaluations: 2000}
  - {claim: holdout_selection, constant: factor, evaluations: 2000}
  - {claim: sauer_shelah, constant: factor, sharp: 1, n: &few {between: [1, 4]}, evaluations: 300}
  - {claim: massart_lemma, constant: factor, n: *few, evaluations: 300}
  - {claim: haussler_packing, constant: C, n: *few, evaluations: 300}
  - {claim: vc_entropy, constant: factor, sharp: 1, n: *few, evaluations: 300}
  - {claim: vc_inequality, constant: C, evaluations: 2000}
  - {claim: growth_bound, constant: C, evaluations: 2000}
  - {claim: relative_deviation, constant: C, evaluations: 1500}
  - {claim: consistent_vc, constant: C, evaluations: 2000}
  - {claim: rademacher_bound, constant: C, sharp: 0.5, evaluations: 1500}
  - {claim: contraction, constant: factor, sharp: 1, n: *few, evaluations: 200}
  - {claim: chaining, constant: C, n: *few, evaluations: 200}
  - {claim: desymmetrization, constant: factor, sharp: 2, population: {kind: points, eta: [{between: [0.000001, 0.5], log: true}]}, family: *one, n: {between: [1, 200], log: true}, evaluations: 100}
  - {claim: supremum_variance, constant: factor, evaluations: 2000}
  - {claim: bousquet, constant: C, sharp: 2, evaluations: 1500}
  - {claim: klein_rio, constant: C, sharp: 2, evaluations: 1500}
  - {claim: local_rademacher, constant: scale, n: {between: [1, 30], log: true}, evaluations: 200}
  - {claim: lugosi_wegkamp, constant: scale, population: {kind: points, mass: [1, {between: [0.1, 1]}], eta: [0, 0]}, family: {name: finite, functions: [[1, 0], [0, 1]], members: [[1], [0, 1]]}, n: {between: [10, 300], log: true}, evaluations: 60}
  - {claim: realizable_lower, constant: chance, example: {name: rare_points, V: {between: [2, 16], whole: true, log: true}}, n: {between: [1, 200], log: true}, evaluations: 100}
  - {claim: agnostic_lower, constant: chance, example: {name: noisy_points, V: {between: [1, 16], whole: true, log: true}, margin: {between: [0.02, 0.7], log: true}}, n: {between: [1, 200], log: true}, evaluations: 300}
  - {claim: pac_bayes_kl, constant: factor, evaluations: 1000}
  - {claim: catoni, constant: C, evaluations: 1000}
  - {claim: pac_bayes_lambda, constant: C, evaluations: 1000}
  - {claim: c_bound, constant: factor, sharp: 1, n: 1, evaluations: 500}
  - {claim: margin_variance, constant: factor, sharp: 1, n: 1, evaluations: 500}
  - {claim: compression, constant: factor, n: *few, evaluations: 200}
  - {claim: stable_compression, constant: factor, sharp: 1, family: &interval {name: intervals, max_k: 1}, n: *few, evaluations: 300}
  - {claim: campi_garatti, constant: factor, family: *interval, n: *few, evaluations: 300}
  - {claim: one_inclusion, constant: factor, n: *few, evaluations: 1500}
  - {claim: minimax_excess, constant: c, example: {name: noisy_points, V: {between: [1, 64], whole: true, log: true}, margin: {between: [0.001, 0.999]}}, n: {between: [1, 200], log: true}, evaluations: 300}
  - {claim: dkw, constant: C, sharp: 2, example: kolmogorov, n: 10000, at: {delta: {between: [0.05, 0.5]}}, evaluations: 8}
  - {claim: binomial_reaches_mean, constant: chance, sharp: 0.25, example: *any_risk, n: {between: [1, 100], log: true}, evaluations: 2000}
  - {claim: kl_moment, constant: C, sharp: 2, example: *any_risk, n: {between: [1, 50], log: true}, evaluations: 100}
  - {claim: vc_rademacher, constant: C, example: kolmogorov, n: {between: [1, 1000], log: true}, evaluations: 100}
  - {claim: hoeffding_kl, constant: C, sharp: 1, evaluations: 120, figure: false}
  - {claim: bennett, constant: exponent, sharp: 1, evaluations: 250, figure: false}
  - {claim: bernstein_variance, constant: C, sharp: 2, population: &any_coin {kind: outcomes, y: [0, 1], mass: [1, &weight {between: [0.001, 1], log: true}]}, n: *any_n, evaluations: 400, figure: false}
  - {claim: maurer_pontil, constant: C, evaluations: 250, figure: false}
  - {claim: sample_deviation, constant: C, evaluations: 200, figure: false}
  - {claim: audibert_munos_szepesvari, constant: C, evaluations: 250, figure: false}
  - {claim: kearns_saul, constant: C, sharp: 4, n: 1, evaluations: 400, figure: false}
  - {claim: bentkus, constant: C, population: {kind: outcomes, y: [{between: [0, 0.9]}, 1], mass: [1, *weight]}, n: {between: [2, 6]}, at: {t: 0.5}, evaluations: 400, figure: false}
  - {claim: betting_wealth, constant: power, n: *few, evaluations: 40, figure: false}
  - {claim: unexpected_bernstein, constant: factor, sharp: 1, n: 1, evaluations: 400, figure: false}
  - {claim: split_kl, constant: C, sharp: 1, evaluations: 120, figure: false}
  - {claim: weissman, constant: C, sharp: 4, population: *any_coin, n: &to_thousand {between: [1, 1000], log: true}, evaluations: 200, figure: false}
  - {claim: bretagnolle_huber_carol, constant: C, sharp: 2, population: *any_coin, n: *to_thousand, evaluations: 200, figure: false}
  - {claim: empirical_variation, constant: C, population: &any_four {kind: outcomes, mass: [1, *weight, *weight, *weight]}, n: &to_twenty {between: [1, 20], log: true}, evaluations: 300, figure: false}
  - {claim: method_of_types, constant: power, sharp: 1, population: *any_coin, n: *to_twenty, evaluations: 100, figure: false}
  - {claim: mardia, constant: C, population: *any_coin, n: *to_twenty, evaluations: 300, figure: false}
  - {claim: agrawal, constant: power, population: *any_coin, n: *to_twenty, evaluations: 300, figure: false}
  - {claim: laplace_kl, constant: factor, sharp: 1, evaluations: 200, figure: false}
  - {claim: laplace_chi_square, constant: factor, sharp: 1, evaluations: 200, figure: false}
  - {claim: missing_mass_mean, constant: C, sharp: 0.367879, population: *any_four, n: *to_twenty, evaluations: 300, figure: false}
  - {claim: missing_mass_tails, constant: exponent, evaluations: 250, figure: false}
  - {claim: good_turing_bias, constant: factor, sharp: 1, evaluations: 200, figure: false}
  - {claim: good_turing_upper, constant: C, evaluations: 200, figure: false}
  - {claim: histogram_rule, constant: exponent, population: *any_coin, family: {name: finite, functions: [[0], [1]]}, n: *to_thousand, evaluations: 150, figure: false}
  - {claim: split_conformal, constant: factor, sharp: 1, evaluations: 250, figure: false}
  - {claim: conformal_training_conditional, constant: factor, sharp: 1, evaluations: 300, figure: false}
  - {claim: conformal_risk_control, constant: B, family: *thresholded, evaluations: 200, figure: false}
  - {claim: importance_weighting, constant: C, sharp: 2, evaluations: 250, figure: false}
  - {claim: domain_divergence, constant: factor, sharp: 1, population: {kind: outcomes, x: [0, 1, 2], y: [0, 1, 1], mass: [1, *weight, *weight], test_mass: [*weight, *weight, 1]}, family: thresholds, n: 1, evaluations: 100, figure: false}
  - {claim: weighted_conformal, constant: factor, sharp: 1, evaluations: 200, figure: false}
  - {claim: pac_bayes_kl_bounded, constant: factor, evaluations: 150, figure: false}
  - {claim: pac_bayes_kl_anytime, constant: factor, n: {between: [1, 3]}, evaluations: 80, figure: false}
  - {claim: pac_bayes_fast_rate, constant: factor, evaluations: 200, figure: false}
  - {claim: pac_bayes_split_kl, constant: factor, n: &to_ten {between: [1, 10]}, evaluations: 100, figure: false}
  - {claim: pac_bayes_empirical_bernstein, constant: C, population: *any_coin, family: {name: finite, losses: [[0, 1]]}, n: {between: [100, 2000], log: true}, evaluations: 150, figure: false}
  - {claim: pac_bayes_variance, constant: C, sharp: 0.5, population: *any_coin, family: {name: finite, losses: [[0, 1]]}, n: {between: [2, 300], log: true}, evaluations: 150, figure: false}
  - {claim: pac_bayes_multinomial, constant: factor, evaluations: 100, figure: false}
  - {claim: tandem, constant: C, sharp: 4, n: 1, evaluations: 150, figure: false}
  - {claim: xu_raginsky, constant: C, sharp: 0.5, evaluations: 300, figure: false}
  - {claim: bu_zou_veeravalli, constant: C, sharp: 0.5, population: {kind: outcomes, mass: [1, {between: [0.1, 1]}]}, family: {name: finite, losses: [[0, 1], [{between: [0, 1]}, 0]]}, n: {between: [1, 3]}, evaluations: 200, figure: false}
  - {claim: cmi_bounds, constant: C, n: 1, evaluations: 80, figure: false}
  - {claim: cmi_interpolating, constant: factor, sharp: 1, n: {between: [1, 2]}, evaluations: 150, figure: false}
  - {claim: uniform_stability, constant: C, sharp: 0.5, population: *any_coin, family: &near_losses {name: finite, losses: [[0, 1], [{between: [0, 0.3]}, 1]]}, n: &to_hundred {between: [2, 100], log: true}, at: {rate: 0.01, delta: {between: [0.01, 0.5], log: true}}, evaluations: 80, figure: false}
  - {claim: hypothesis_stability, constant: C, population: *any_coin, family: *near_losses, n: *to_hundred, at: {rate: 0.01, delta: {between: [0.01, 0.5], log: true}}, evaluations: 80, figure: false}
  - {claim: pointwise_stability, constant: C, population: *any_coin, family: *near_losses, n: *to_hundred, at: {rate: 0.01, delta: {between: [0.01, 0.5], log: true}}, evaluations: 80, figure: false}
  - {claim: bagging_stability, constant: C, sharp: 4, population: {kind: outcomes, y: [0, {between: [0, 1]}, 1]}, n: {between: [2, 6]}, at: {size: {between: [1, 3], whole: true}}, evaluations: 40, figure: false}
  - {claim: exponential_weights, constant: C, population: {kind: outcomes, mass: [1, 1]}, family: {name: finite, losses: {between: [0, 1], shape: [3, 2]}}, n: {between: [3, 5]}, evaluations: 100, figure: false}
  - {claim: progressive_mixture, constant: C, population: {kind: outcomes, x: [0], y: [0]}, family: {name: finite, functions: [[1], [{between: [0, 0.9]}]], loss: square}, n: 20, evaluations: 20, figure: false}
  - {claim: central_condition, constant: C, population: *any_coin, family: {name: finite, losses: [[0, {between: [0, 1]}], [{between: [0, 1]}, {between: [0, 1]}]]}, n: *to_hundred, evaluations: 200, figure: false}
  - {claim: star_geometry, constant: C, population: {kind: outcomes, x: [0, 1], y: [0, 0]}, family: {name: finite, functions: [[0.6, 0.8], [0.8, 0.6], [{between: [0.352, 0.5]}, 0.936]], loss: square}, n: 2, evaluations: 100, figure: false}
  - {claim: q_aggregation, constant: beta, population: {kind: outcomes, x: [0, 0], y: [0, 1], mass: [1, {between: [0.001, 1], log: true}]}, family: {name: finite, functions: {between: [0, 1], shape: [2, 1]}, loss: square}, n: {between: [1, 100], log: true}, evaluations: 200, figure: false}
  - {claim: natarajan, constant: exponent, population: {kind: outcomes, x: [0, 1], y: [0, 0]}, family: {name: finite, functions: {between: [0, 3], whole: true, shape: [10, 2]}}, n: 1, evaluations: 200, figure: false}
  - {claim: selective_coverage, constant: factor, population: {kind: points, mass: [{between: [1, 100], log: true}, 1, 1, 1, 1], eta: [0, 0, 0, 0, 0]}, family: *one_error, n: *to_ten, evaluations: 200, figure: false}
  - {claim: reject_hinge, constant: factor, sharp: 1, population: {kind: points, eta: [{between: [0, 1]}]}, family: {name: finite, functions: [[0]]}, n: 1, evaluations: 200, figure: false}
  - {claim: le_cam, constant: C, sharp: 0.5, n: {between: [1, 3]}, evaluations: 60, figure: false}
  - {claim: bretagnolle_huber, constant: C, n: {between: [1, 3]}, evaluations: 200, figure: false}
  - {claim: assouad, constant: C, sharp: 0.25, example: {name: noisy_points, V: {between: [1, 16], whole: true, log: true}, margin: {between: [0.02, 0.99], log: true}}, n: {between: [1, 100], log: true}, evaluations: 150, figure: false}
  - {claim: fano, constant: factor, sharp: 1, n: {between: [1, 3]}, evaluations: 60, figure: false}
  - {claim: unseen_labels, constant: chance, example: random_target, n: {between: [1, 30]}, evaluations: 20, figure: false}
  - {claim: noisy_lower, constant: chance, example: {name: noisy_points, V: 2, margin: {between: [0.125, 0.131]}}, n: {between: [26, 36]}, evaluations: 30, figure: false}
  - {claim: stringer, constant: factor, n: {between: [6, 12]}, evaluations: 60, figure: false}
  - {claim: binomial_moment, constant: C, population: *any_coin, n: *to_twenty, evaluations: 200, figure: false}

  # Three misprints, with no hint of where they fail
  - {name: bernstein_as_printed, claim: bernstein, as_printed: three_under_the_root}
  - {name: compression_as_printed, claim: compression, as_printed: n_trials, evaluations: 300}
  - {name: margin_variance_as_printed, claim: margin_variance, as_printed: without_the_label}

# Proofs for all laws on a few outcomes. Of two entries that change one constant, one is proved and the other refuted, so the best value lies between.
# An entry with a small number of evaluations stays open. It is there for its slack, and docs/atlas/ gives the reason.
proofs:
  # One function
  - &hoeffding {<<: &on_one_function {name: classifiers, evaluations: 20000, family: *one}, claim: hoeffding, n: 30, at: {epsilon: {between: [0.12, 0.6]}}}
  - {<<: *hoeffding, n: 10, at: {epsilon: 0.4}, constants: {exponent: 3.16}}
  - {<<: *hoeffding, n: 10, at: {epsilon: 0.4}, constants: {exponent: 3.19}}
  - &bernstein {<<: *on_one_function, claim: bernstein, n: [10, 30], at: {delta: &tenfold {between: [0.05, 0.5]}}}
  - {<<: *bernstein, n: 10, at: {delta: 0.2}, constants: {C: 0.0827}}
  - {<<: *bernstein, n: 10, at: {delta: 0.2}, constants: {C: 0.082}}
  - &binomial_mean {<<: *on_one_function, claim: binomial_mean, n: [3, 5, 10]}
  - {<<: *binomial_mean, n: 10, constants: {chance: 0.253}}
  - {<<: *binomial_mean, n: 10, constants: {chance: 0.255}}
  - &binomial_reaches_mean {<<: *on_one_function, claim: binomial_reaches_mean, n: [3, 5, 10]}
  - {<<: *binomial_reaches_mean, n: 10, constants: {chance: 0.261}}
  - {<<: *binomial_reaches_mean, n: 10, constants: {chance: 0.264}}
  - {<<: *on_one_function, claim: test_set, n: 10, constants: {factor: 1.01}}
  - {<<: *on_one_function, claim: test_set, n: 10, constants: {factor: 0.99}}
  - {<<: *on_one_function, claim: [chernoff_kl, slud, test_set, kl_moment], n: 9, evaluations: 500}
  - {<<: *on_one_function, claim: local_rademacher, n: 300, at: {delta: *tenfold}}
  - &reject_hinge {<<: *on_one_function, claim: reject_hinge, n: 1, at: {score: 0.7}}
  - {<<: *reject_hinge, constants: {factor: 0.572}}
  - {<<: *reject_hinge, constants: {factor: 0.568}}

  # The two constant functions
  - &occam {<<: &on_constants {name: classifiers, evaluations: 20000, family: {name: finite, functions: [[0], [1]]}}, claim: occam, n: 10, at: {delta: 0.2}, constants: {factor: 0.919}}
  - {<<: *occam, constants: {factor: 0.909}}
  - {<<: *on_constants, claim: vc_inequality, n: 100, at: {epsilon: {between: [0.41, 0.9]}}}
  - {<<: *on_constants, claim: catoni, n: 10, at: {delta: *tenfold}}
  - {<<: *on_constants, claim: bousquet, n: 10, at: {t: 2}, constants: {C: 0.398}}
  - {<<: *on_constants, claim: bousquet, n: 10, at: {t: 2}, constants: {C: 0.394}}
  - {<<: *on_constants, claim: [massart_noise, pac_bayes_kl, pac_bayes_lambda], n: 30, at: {delta: 0.5}, evaluations: 500}

  # Thresholds on two points
  - {<<: &on_steps {name: classifiers, evaluations: 20000, family: &steps {name: finite, functions: [[0, 0], [0, 1], [1, 1]]}}, claim: [growth_bound, relative_deviation], n: 10}
  - {<<: *on_steps, claim: rademacher_bound, n: 6, at: {delta: &fivefold {between: [0.1, 0.5]}}}
  - {<<: *on_steps, claim: lugosi_wegkamp, n: 4}
  - &haussler_packing {<<: *on_steps, claim: haussler_packing, n: 10}
  - {<<: *haussler_packing, constants: {C: 0.369}}
  - {<<: *haussler_packing, constants: {C: 0.366}}
  - &vc_rademacher {<<: *on_steps, claim: vc_rademacher, n: 30}
  - {<<: *vc_rademacher, constants: {C: 0.483}}
  - {<<: *vc_rademacher, constants: {C: 0.478}}
  - &margin_variance {<<: *on_steps, claim: margin_variance, n: 1}
  - {<<: *margin_variance, constants: {factor: 0.99}}
  - {<<: *on_steps, claim: c_bound, n: 1, evaluations: 500}
  - &consistent_vc {<<: *on_steps, realizable: true, claim: consistent_vc, n: 30, at: {delta: *tenfold}}
  - {<<: *consistent_vc, at: {delta: 0.05}, constants: {C: 0.227}}
  - {<<: *consistent_vc, at: {delta: 0.05}, constants: {C: 0.223}}

  # The same, with noise at the first point alone
  - {<<: &on_three_labelled {name: classes, evaluations: 20000, population: {kind: outcomes, x: [0, 0, 1], y: [0, 1, 1]}, family: *steps}, claim: [finite_class, holdout_selection], n: 10, at: {delta: *fivefold}}
  - {<<: *on_three_labelled, claim: occam, n: 6, at: {delta: 0.2}}
  - {<<: *on_three_labelled, claim: catoni, n: 6, at: {delta: 0.3}}
  - {<<: *on_three_labelled, claim: supremum_variance, n: 6}
  - {<<: *on_three_labelled, claim: bousquet, n: 6, at: {t: {between: [0.5, 3]}}}
  - {<<: *on_three_labelled, claim: klein_rio, n: 6, at: {t: {between: [0.2, 1]}}}

  # Three points without noise
  - &without_noise {name: classes, evaluations: 20000, population: {kind: outcomes, x: [0, 1, 2], y: [0, 0, 0]}, family: {name: finite, functions: [[0, 0, 0], [0, 1, 0], [0, 0, 1]]}, claim: [sauer_shelah, massart_lemma, contraction, chaining], n: [6, 10]}
  - {<<: *without_noise, claim: consistent_finite, n: 10, at: {delta: *tenfold}}
  - {<<: *without_noise, claim: selective_coverage, n: 10, at: {delta: *fivefold}}
  - {<<: *without_noise, claim: vc_entropy, n: 6, evaluations: 500}
  - &on_one_interval {name: classes, evaluations: 20000, population: {kind: outcomes, x: [0, 1, 2], y: [1, 1, 1]}, family: *interval, claim: one_inclusion, n: 6}
  - {<<: *on_one_interval, claim: stable_compression}
  - {<<: *on_one_interval, claim: campi_garatti, at: {delta: [0.05, 0.2]}}

  # A variable with any two values in [0, 1]
  - {<<: &on_any_two_values {name: free_values, evaluations: 20000, population: {kind: outcomes, y: &any_two {between: [0, 1], shape: [2]}}}, claim: bernstein_variance, n: 6, at: {t: {between: [0.5, 2.5]}}}
  - {<<: *on_any_two_values, claim: [maurer_pontil, audibert_munos_szepesvari], n: 20, at: {delta: *tenfold}}
  - {<<: *on_any_two_values, claim: sample_deviation, n: 10, at: {delta: 0.5}}
  - {<<: *on_any_two_values, claim: bentkus, n: [4, 6]}
  - {<<: *on_any_two_values, claim: split_conformal, n: 9, at: {alpha: *fivefold}}
  - {<<: *on_any_two_values, claim: conformal_training_conditional, n: 9, at: {epsilon: 0.25}}
  - &under_a_shift {<<: *on_any_two_values, population: {kind: outcomes, y: *any_two, test_mass: [3, 7]}, claim: importance_weighting, n: 10, at: {delta: 0.3}}
  - {<<: *under_a_shift, claim: weighted_conformal, n: 9, at: {alpha: 0.25}}
  - {<<: *on_any_two_values, claim: [hoeffding_kl, bennett], n: 10, evaluations: 500}
  - &kearns_saul {<<: *on_any_two_values, claim: kearns_saul, n: 1, at: {t: {between: [0.5, 5]}}, evaluations: 500}
  - {<<: *kearns_saul, constants: {C: 4.01}, evaluations: 20000}
  - &unexpected_bernstein {<<: *on_any_two_values, claim: unexpected_bernstein, n: 1, at: {rate: {between: [0.1, 0.9]}}, evaluations: 500}
  - {<<: *unexpected_bernstein, constants: {factor: 0.99}, evaluations: 20000}

  # A variable with the values 0, ½ and 1
  - &hoeffding_kl {<<: &on_three_values {name: variables, evaluations: 20000, population: {kind: outcomes, y: [0, 0.5, 1]}}, claim: hoeffding_kl, n: 6, constants: {C: 1.01}}
  - {<<: *hoeffding_kl, constants: {C: 0.99}}
  - &bernstein_variance {<<: *on_three_values, claim: bernstein_variance, n: 10, at: {t: {between: [0.5, 5]}}}
  - {<<: *bernstein_variance, at: {t: 2}, constants: {C: 0.968}}
  - {<<: *bernstein_variance, at: {t: 2}, constants: {C: 0.958}}
  - &maurer_pontil {<<: *on_three_values, claim: maurer_pontil, n: 20, at: {delta: *tenfold}}
  - {<<: *maurer_pontil, at: {delta: 0.05}, constants: {C: 0.718}}
  - {<<: *maurer_pontil, at: {delta: 0.05}, constants: {C: 0.71}}
  - {<<: *on_three_values, claim: sample_deviation, n: 10, at: {delta: 0.5}}
  - &audibert_munos_szepesvari {<<: *on_three_values, claim: audibert_munos_szepesvari, n: 20, at: {delta: *tenfold}}
  - {<<: *audibert_munos_szepesvari, at: {delta: 0.05}, constants: {C: 0.687}}
  - {<<: *audibert_munos_szepesvari, at: {delta: 0.05}, constants: {C: 0.679}}
  - {<<: *on_three_values, claim: bentkus, n: [8, 12]}
  - {<<: *on_three_values, claim: split_kl, n: 6}
  - &split_conformal {<<: *on_three_values, claim: split_conformal, n: [9, 19], at: {alpha: *fivefold}}
  - {<<: *split_conformal, n: 9, at: {alpha: 0.1}, constants: {factor: 0.556}}
  - {<<: *split_conformal, n: 9, at: {alpha: 0.1}, constants: {factor: 0.55}}
  - {<<: *on_three_values, claim: conformal_training_conditional, n: 9, at: {delta: *tenfold}}
  - &bagging_stability {<<: *on_three_values, claim: bagging_stability, n: 6, at: {size: 3}}
  - {<<: *bagging_stability, constants: {C: 5}}
  - {<<: *bagging_stability, constants: {C: 5.01}}
  - &with_a_second_law {<<: *on_three_values, population: {kind: outcomes, y: [0, 0.5, 1], test_mass: [2, 3, 5]}, claim: weighted_conformal, n: 6, at: {alpha: 0.25}}
  - {<<: *with_a_second_law, claim: [le_cam, bretagnolle_huber], n: 3, at: {}, evaluations: 500}
  - {<<: *on_three_values, claim: fano, n: 2, evaluations: 500}

  # The empirical law, and the missing mass
  - &bretagnolle_huber_carol {<<: *on_three_values, claim: bretagnolle_huber_carol, n: 10, at: {epsilon: {between: [0.65, 1.5]}}}
  - {<<: *bretagnolle_huber_carol, at: {epsilon: 0.8}, constants: {C: 1.13}}
  - {<<: *bretagnolle_huber_carol, at: {epsilon: 0.8}, constants: {C: 1.12}}
  - &empirical_variation {<<: *on_three_values, claim: empirical_variation, n: [5, 10]}
  - {<<: *empirical_variation, n: 10, constants: {C: 0.667}}
  - {<<: *empirical_variation, n: 10, constants: {C: 0.66}}
  - {<<: *on_three_values, claim: [mardia, good_turing_bias], n: 6}
  - {<<: *on_three_values, claim: laplace_chi_square, n: [5, 10]}
  - {<<: *on_three_values, claim: laplace_kl, n: 6, constants: {factor: 1.01}}
  - {<<: *on_three_values, claim: laplace_kl, n: 6, constants: {factor: 0.99}}
  - {<<: *on_three_values, claim: [method_of_types, agrawal, laplace_kl], n: 6, evaluations: 500}
  - {<<: *on_three_values, claim: weissman, n: 10, at: {epsilon: 0.8}, evaluations: 500}
  - &missing_mass_mean {<<: *on_three_values, claim: missing_mass_mean, n: [6, 10]}
  - {<<: *missing_mass_mean, n: 10, constants: {C: 0.235}}
  - {<<: *missing_mass_mean, n: 10, constants: {C: 0.233}}
  - &missing_mass_tails {<<: *on_three_values, claim: missing_mass_tails, n: 6, at: {epsilon: *fivefold}}
  - {<<: *missing_mass_tails, n: 10, at: {epsilon: 0.2}, constants: {exponent: 4.91}}
  - {<<: *missing_mass_tails, n: 10, at: {epsilon: 0.2}, constants: {exponent: 4.97}}
  - &good_turing_upper {<<: &on_two_values {name: variables, evaluations: 20000, population: {kind: outcomes, y: [0, 1]}}, claim: good_turing_upper, n: 150, at: {delta: *tenfold}}
  - {<<: *good_turing_upper, at: {delta: 0.05}, constants: {C: 0.12}}
  - {<<: *good_turing_upper, at: {delta: 0.05}, constants: {C: 0.119}}

  # Real losses
  - {name: losses, evaluations: 20000, family: *two_actions, claim: histogram_rule, n: 6}
  - {name: losses, evaluations: 20000, family: *thresholded, claim: conformal_risk_control, n: 10, at: {alpha: *fivefold}}
  - &domain_divergence {name: losses, evaluations: 20000, population: {kind: outcomes, x: [0, 1, 2], y: [0, 1, 0], test_mass: [2, 2, 6]}, family: {name: finite, functions: [[0, 1, 1], [1, 1, 0], [0, 0, 0]]}, claim: domain_divergence, n: 1}
  - {<<: *domain_divergence, constants: {factor: 0.5}}
  - {<<: *domain_divergence, constants: {factor: 0.494}}
  # kl is infinite at a risk of 0 or 1, which no bound on a region can follow. So these losses stop just short of both.
  - &on_wide_losses {name: losses, evaluations: 20000, family: {name: finite, losses: [[0.01, 0.5, 0.99], [0.99, 0.01, 0.5]]}, claim: pac_bayes_kl_bounded, n: 6, at: {delta: *fivefold}}
  - {<<: *on_wide_losses, family: {name: finite, losses: [[0.01, 0.5, 0.99]]}, claim: pac_bayes_kl_anytime, at: {delta: 0.5}}
  - {<<: &on_two_losses {name: losses, evaluations: 20000, family: {name: finite, losses: [[0.1, 0.9], [0.7, 0.2]]}}, claim: pac_bayes_kl_anytime, n: 6, at: {delta: *tenfold}}
  - {<<: *on_two_losses, claim: pac_bayes_fast_rate, n: 20, at: {delta: *tenfold}}
  - {<<: *on_two_losses, claim: pac_bayes_empirical_bernstein, n: 30, at: {delta: *tenfold}}
  - {<<: *on_two_losses, claim: central_condition, n: 100, at: {delta: *tenfold}}
  - {<<: *on_two_losses, claim: tandem, n: 30}
  - {name: losses, family: {name: finite, losses: [[0.1, 0.9, 0.5], [0.7, 0.2, 0.9]]}, claim: [xu_raginsky, bu_zou_veeravalli, pac_bayes_variance], n: 6, evaluations: 500}
  - &exponential_weights {<<: &on_opposites {name: losses, evaluations: 20000, family: {name: finite, losses: [[0, 1], [1, 0]]}}, claim: exponential_weights, n: 6}
  - {<<: *exponential_weights, constants: {C: 0.586}}
  - {<<: *exponential_weights, constants: {C: 0.582}}
  - {<<: *on_opposites, claim: pac_bayes_multinomial, n: 6, at: {delta: 0.5}}
  - {<<: *on_opposites, claim: pac_bayes_split_kl, n: 6, at: {delta: 0.5}, evaluations: 200}
  - {<<: *on_opposites, claim: cmi_bounds, n: 1, evaluations: 500}
  - {name: losses, evaluations: 500, family: {name: finite, losses: [[0, 0], [0, 1]]}, claim: cmi_interpolating, n: 1}
  - {name: losses, evaluations: 20000, family: {name: finite, losses: [[0, 0.5, 1], [1, 0, 0.5]]}, claim: uniform_stability, n: 10, at: {delta: *fivefold}}
  - {name: losses, evaluations: 20000, family: {name: finite, losses: [[0, 1], [0.5, 0.5]]}, claim: [hypothesis_stability, pointwise_stability], n: 20, at: {delta: *fivefold, rate: 0.01}}

  # Regression
  - &progressive_mixture {name: losses, evaluations: 20000, population: {kind: outcomes, x: [0, 0, 1], y: [0, 1, 0.5]}, family: {name: finite, functions: [[0.2, 0.9], [0.5, 0.5], [0.8, 0.4]], loss: square}, claim: progressive_mixture, n: 10}
  - {<<: *progressive_mixture, constants: {C: 1.07}}
  - {<<: *progressive_mixture, constants: {C: 1.06}}
  - &star_geometry {name: losses, evaluations: 20000, population: {kind: outcomes, x: [0, 1, 1], y: [0, 0, 1]}, family: {name: finite, functions: [[0.6, 0.8], [0.8, 0.6], [0.352, 0.936]], loss: square}, claim: star_geometry, n: [2, 6]}
  - {<<: *star_geometry, n: 2, constants: {C: 8.85}}
  - {<<: *star_geometry, n: 2, constants: {C: 8.83}}
  - {name: losses, evaluations: 20000, population: {kind: outcomes, x: [0, 0], y: [0, 1]}, family: {name: finite, functions: [[0], [1]], loss: square}, claim: q_aggregation, n: 600, at: {delta: 0.5}}

  # Open questions
  - &stringer {name: open_questions, evaluations: 20000, population: {kind: outcomes, y: [0, 0.5, 0.99]}, claim: stringer, n: [6, 7, 8, 9, 10], at: {delta: [0.1, 0.05, 0.01]}}
  - {<<: *stringer, population: {kind: outcomes, y: [0, 0.3, 0.6, 0.9]}, n: 8, at: {delta: 0.05}}
  - &stringer_up_to_one {<<: *stringer, population: {kind: outcomes, y: [0, 0.5, 1]}, n: 8, at: {delta: 0.05}, constants: {factor: 1.001}}
  - {<<: *stringer_up_to_one, constants: {factor: 0.99}}
  - {<<: *on_two_values, name: open_questions, claim: binomial_moment, n: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], at: {share: [0.1, 0.5, 0.9]}}

# Six confidence bounds for a mean. docs/atlas/confidence-bounds.md reads their tables by these labels.
quantities:
  - &worst_miss
    name: confidence_miss
    title: How often six confidence bounds can miss
    caption: >-
      The largest probability that an upper 95% confidence bound is below the mean, over all laws on the given values.
      A valid bound keeps it at or below 0.05. The kl bound and Gaffke's reach that level, and their curves coincide.
    axis: Worst probability of a miss
    label: All laws on 0 and 1
    population: {kind: outcomes, y: [0, 1]}
    n: [10, 30, 100]
    tolerance: 0.002
    worst:
      Hoeffding: miss_of_hoeffding
      kl: miss_of_kl
      Empirical Bernstein: miss_of_empirical_bernstein
      Anderson: miss_of_anderson
      Betting: miss_of_betting
      Gaffke: miss_of_gaffke
  - {<<: *worst_miss, label: "All laws on 0, 0.5 and 1", population: {kind: outcomes, y: [0, 0.5, 1]}, n: [5, 10]}
  - {<<: *worst_miss, label: "All laws on 0, 0.1 and 1", population: {kind: outcomes, y: [0, 0.1, 1]}, n: 5}
  - &worst_width
    name: confidence_width
    title: How wide six confidence bounds are
    caption: >-
      The mean distance E(bound − μ) from the mean to an upper 95% confidence bound, at its worst over all laws on the
      given values, and under single laws. No bound is taken to be above 1.
    axis: Mean width
    label: The worst law on 0 and 1
    population: {kind: outcomes, y: [0, 1]}
    n: [10, 30, 100]
    worst: &widths
      Hoeffding: width_of_hoeffding
      kl: width_of_kl
      Empirical Bernstein: width_of_empirical_bernstein
      Anderson: width_of_anderson
      Betting: width_of_betting
      Gaffke: width_of_gaffke
  - {<<: *worst_width, label: "The worst law on 0, 0.5 and 1", population: {kind: outcomes, y: [0, 0.5, 1]}, n: [10, 30]}
  - {<<: *worst_width, label: "The worst law on 0, 0.1 and 1", population: {kind: outcomes, y: [0, 0.1, 1]}, n: [10, 30]}
  - &width_under_one_law
    name: confidence_width
    label: 0.45 or 0.55, equally likely
    population: {kind: outcomes, y: [0.45, 0.55]}
    n: [10, 30, 100]
    evaluate: *widths
  - {<<: *width_under_one_law, label: A coin with mean 0.05, population: {kind: outcomes, y: [0, 1], mass: [19, 1]}}
  - {<<: *width_under_one_law, label: A coin with mean 0.9, population: {kind: outcomes, y: [0, 1], mass: [1, 9]}}

# The default run. README.md in this folder explains every key.
inherit: true
title: null
source: null
seed: 2015
replicates: 200
batch: 2500
draws: 1000
absolute: false
vc_constant: 4.92
level: 0.001
strict: true
enumerate_up_to: 25000
memory_gb: null
authors: []
blind: false
extensions: []
depends_on: []
withhold: []
only_for_claims: [hunts, proofs, quantities]
figures: {}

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
  noise_05: {kind: line, pieces: 10, noise: 0.05}
  noise_20: {kind: line, pieces: 10, noise: 0.2}
  noise_35: {kind: line, pieces: 10, noise: 0.35}
  kearns: {kind: line, pieces: 100, noise: 0.2}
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
  all_zero: {kind: line, pieces: 1}
  noise_free: {kind: line, breaks: [0.3, 0.7]}
  clean_step: {kind: line, pieces: 2}
  flat_noise: {kind: line, eta: {name: tsybakov, alpha: 0.25}}  # η stays near 1/2 far from the boundary
  one_step: {kind: line, breaks: [0.3333333333333333], noise: 0.25}
  four_atoms: {kind: line, breaks: [0.25, 0.5, 0.75], noise: [0.1, 0.2, 0, 0], atoms: 4}
  no_signal: {kind: cloud, features: 20, noise: 0.5}
  signal: {kind: cloud, features: 20, noise: 0.1}
  atoms_128: {kind: line, pieces: 1, atoms: 128}
  atoms_1000: {kind: line, pieces: 1, atoms: 1000}

# Every claim that can speak of an experiment is judged on it, unless it says judged: false.
experiments:
  - population: one_interval
    label: Intervals on one interval, 10% noise
    family: intervals
    n: [30, 100, 300, 1000, 3000, 10000]
    show_n: 300
  - population: five_intervals
    label: Intervals on five intervals, 20% noise
    family: intervals
    n: [30, 100, 300, 1000, 3000, 10000]
    show_n: 3000
  - population: uneven
    label: Intervals on uneven pieces
    family: intervals
    n: [30, 100, 300, 1000, 3000, 10000]
    show_n: 3000
  - population: breast_cancer_texture
    family: intervals
    n: [30, 100, 300, 1000, 3000, 10000, 30000]
    show_n: 1000
  - {population: noise_free, label: Intervals without noise, family: {name: intervals, max_k: 4}, k: 1, n: [30, 300, 3000], show_n: 300}
  - population: all_zero
    label: Two functions of risks 0.4 and 0.6
    family: {name: finite, functions: [[1, 0], [0, 1]], breaks: [0.4]}
    n: [10, 100, 1000]
  - {population: four_atoms, family: intervals, k: 1, n: [2, 5, 10]}  # few enough samples to go through them all
  - {population: one_interval, family: finite_sets, n: [30, 300, 1000], show_n: 30}
  - {population: noise_free, label: Finite sets without noise, family: finite_sets, n: [30, 300], show_n: 30}
  - {population: breast_cancer_texture, family: finite_sets, n: [30, 300], replicates: 2000}
  - {population: breast_cancer_texture, family: thresholds, n: [30, 300, 3000], show_n: 300}
  - {population: uneven, label: Polynomials on uneven pieces, family: polynomials, n: [30, 300, 3000], draws: 200}
  - population: five_intervals
    label: Histograms on five intervals
    family: {name: histograms, max_k: 30, range: [0, 1]}
    n: [30, 300, 3000]
  - {population: checkerboard, family: boxes, n: [30, 300, 3000], draws: 256}
  - {population: checkerboard, family: halfplanes, n: [30, 300, 3000], draws: 256}
  - &on_the_whole_table
    population: breast_cancer
    family: {name: trees, max_depth: 2}
    n: [50, 200, 1600]
    draws: 48
  - <<: *on_the_whole_table
    family: {name: trees, max_depth: 3, bins: 6}
  - <<: *on_the_whole_table
    family: {name: prunings, max_leaves: 16}

  # The comparison of selection rules. The others are measured against the first.
  - &on_the_line
    population: noise_05
    label: Five intervals, 5% noise
    family: intervals
    n: [100, 300, 1000, 3000]
    show_n: 1000
    replicates: 100
    judged: false
    rules:
      - cross_validation
      - calibrated
      - holdout
      - bootstrap
      - slope
      - scaled_rademacher
      - localised_upper_bound
      - discrepancy
      - rademacher
      - tight
      - vc
      - pairwise
      - no_penalty
      - grm
      - mdl
  - {<<: *on_the_line, population: noise_20, label: "Five intervals, 20% noise"}
  - {<<: *on_the_line, population: noise_35, label: "Five intervals, 35% noise"}
  - {<<: *on_the_line, population: kearns, label: "Fifty intervals, 20% noise", n: [500, 1000, 2000, 2500, 3000, 4000], replicates: 30}
  - <<: *on_the_line
    population: breast_cancer
    label: Pruned trees on breast cancer
    family: {name: prunings, max_leaves: 32}
    n: [50, 200, 1000]
    draws: 48
    rules: [cross_validation, calibrated, holdout, bootstrap, slope, scaled_rademacher, localised_upper_bound,
      discrepancy, rademacher, tight, vc, pairwise, no_penalty]

claims:
  - uniform_convergence
  - erm_deviation
  - pac_learning
  - no_free_lunch
  - erm_lower_bound
  - berry_esseen
  - rademacher_variance
  - rademacher_upper_tail
  - rademacher_lower_tail
  - symmetrization
  - bounded_differences
  - penalty_tail
  - rademacher_oracle
  - vc_oracle
  - tight_oracle
  - certificates

# Further cells for each claim: where it is tightest, where its false twins fail, and where the lecture's text does.
checks:
  uniform_convergence:
    - {example: kolmogorov, label: Thresholds on a continuous law, n: [10, 100, 1000, 10000], at: {delta: 0.05}, control: {C: 0.125}}
    - {example: shattered, label: All labellings of 2n points, n: [10, 100, 1000], control: {floor: 0.501}}
    - {population: one_interval, family: intervals, k: [1, 32], n: [100, 300, 1000, 3000, 10000]}
  erm_deviation:
    - {example: two_point, label: &two Two functions whose risks differ by 2/√n, n: [11, 101, 1001, 10001], control: {factor: 1.98}}
  pac_learning:
    - population: all_zero
      label: Two functions whose risks differ by 0.0505
      family: {name: finite, functions: [[1, 0], [0, 1]], breaks: [0.47475]}  # the risks differ by 0.0505
      n: [300, 1000, 3000, 21714]
      at: {delta: 0.05}
      control: [{ignore_noise: 1}, {shrink: 7}]
    - &learning_curve
      population: clean_step
      label: Thresholds, no noise
      family: thresholds
      n: [100, 300, 1000, 3000, 10000]
      draws: 16  # this claim does not use Rₙ
      at: {delta: 0.1}
    - {<<: *learning_curve, population: flat_noise, label: "Thresholds, heavy noise"}
  no_free_lunch:
    - {example: random_target, label: Random labels on 2n points, n: [1, 3, 10, 100, 1000], control: [{mean: 0.2505}, {chance: 0.51}]}
    - {example: {name: random_target, atoms: 100}, label: Random labels on 100 points, n: [1, 10, 20, 30, 40, 50]}
  erm_lower_bound:
    - {example: two_point, label: *two, n: [100, 456, 1000, 10000, 100000, 1000000], control: {c0: 0.05}}
    - {example: two_point, n: [20, 50, 200, 600, 2000, 4000, 30000]}
    - {example: two_point, n: 100, as_printed: variance}
    - {example: two_point, n: [120710, 120711], as_printed: large_enough_n}
  berry_esseen:
    - {example: {name: one_function, risk: 0.419}, label: One function of risk 0.419, n: [10, 30, 100, 300, 1000, 3000, 10000], control: {c0: 0.409}}
    - {example: two_point, label: *two, n: [5, 10, 32, 33, 34, 35, 100, 1000], as_printed: no_sigma}
  rademacher_variance:
    - {example: {name: region, mass: 0.05}, label: All labellings of a region of mass 0.05, n: [10, 100, 1000, 10000], control: {factor: 0.94}}
    - {example: {name: region, mass: 0.5}, label: All labellings of a region of mass 0.5, n: [1, 10], as_printed: no_mean}
  rademacher_upper_tail:
    - {example: &small_region {name: region, mass: 0.05}, n: 1000, at: {epsilon: [0.01, 0.02, 0.03, 0.05, 0.08]}, control: {exponent: 1.22}}
    - &whole_tail {example: *small_region, label: All labellings of a region of mass 0.05, n: 1000, control: {exponent: 1.22}}
  rademacher_lower_tail:
    - {example: *small_region, n: 1000, at: {epsilon: [0.005, 0.01, 0.02, 0.03, 0.04]}, control: {exponent: 1.57}}
    - {<<: *whole_tail, control: {exponent: 1.57}}
  symmetrization:
    - {example: {name: shattered, atoms: 1000}, label: "All labellings of 1,000 points", n: [5, 20, 100, 500], control: {factor: 1.99}}
    - {population: atoms_1000, family: finite_sets, n: 20, replicates: 2000, absolute: false, control: {factor: 1.95}}
  bounded_differences:
    - {example: {name: one_function, risk: 0.5}, n: 1000, at: {t: [0.02, 0.05, 0.1, 0.2]}, control: {exponent: 2.14}}
    - {example: {name: one_function, risk: 0.5}, label: One function of risk 0.5, n: 1000, control: {exponent: 2.14}}
  penalty_tail:
    - population: atoms_128
      family: finite_sets
      n: 1000
      replicates: 2000
      absolute: false
      at: {delta: [0.01, 0.02], place: 2}
      control: {shrink: 4}
    - {population: all_zero, family: {name: finite, functions: [[1, 0], [0, 1]], breaks: [0.4]}, n: [100, 1000], as_printed: sum_of_tails}
  rademacher_oracle:
    - &many_bins
      population: one_step
      label: Dyadic histograms on one step
      family: {name: histograms, max_k: 13, dyadic: true, range: [0, 1]}
      n: 4096
      replicates: 400
      absolute: false
      control: {shrink: 6.3}
      as_printed: fixed_model
  vc_oracle:
    - {<<: *many_bins, control: {C: 4.92, shrink: 35}, as_printed: constant_of_rademacher}
  tight_oracle:
    - {<<: *many_bins, control: {shrink: 4.2}, as_printed: []}
  certificates:
    - &useless_features
      population: no_signal
      label: Pruned trees on pure noise
      family: {name: prunings, max_leaves: 16}
      n: 50
      replicates: 2000
      at: {delta: 0.2}
      control: [{holdout: 4}, {counting: 4}, {rademacher: 20}]
    - {<<: *useless_features, population: signal, label: Pruned trees on a signal with 10% noise, n: 100, replicates: 2500, at: {delta: [0.05, 0.2]}, control: []}

# Searches for the hardest case. A hunt runs if its claim is among the claims.
hunts:
  - claim: erm_lower_bound
    constant: c  # in E excess ≤ c/√n
    start: 0.25
    example: {name: two_point, gap: {between: [0.0001, 0.9], log: true}, even_ties: true}
    n: {between: [1000, 20000], log: true}
    evaluations: 300
  - claim: berry_esseen
    constant: c0
    example: {name: one_function, risk: {between: [0.001, 0.999]}}
    n: {between: [1, 10000], log: true}
    evaluations: 2000
  - claim: rademacher_variance  # over the default space
    constant: factor
    refute: 0.5  # what the lemma would say if Rₙ had 2/n in place of 1/n
    evaluations: 200
  - &any_intervals
    claim: rademacher_oracle
    population: {kind: line, pieces: {between: [1, 30], whole: true, log: true}, noise: {between: [0, 0.5]}}
    family: {name: intervals, max_k: {between: [1, 20000], whole: true, log: true}}
    n: {between: [10, 50000], log: true}
    evaluations: 120
    replicates: 2
    draws: 100  # enough for a confirmation to take the exact Rₙ of intervals in their place
    confirm: 200
  - {<<: *any_intervals, name: rademacher_oracle_factor, constant: factor}
  - {<<: *any_intervals, claim: vc_oracle, constant: C, start: 2.46, evaluations: 240}  # the lecture's literal C is at most this

# Proofs for all laws on a few outcomes. Those of this file run if their claims are among the claims.
proofs:
  - &three_thresholds
    name: lecture
    claim: [symmetrization, rademacher_variance]
    label: the three thresholds
    family: {name: finite, functions: [[0, 0], [0, 1], [1, 1]]}
    n: [2, 3, 4, 5, 6, 7, 8, 9, 10]
  # Throughout each range, the bound is below 1 and the event is possible under some law.
  - <<: *three_thresholds
    claim: [rademacher_upper_tail, rademacher_lower_tail]
    population: {kind: outcomes, x: [0, 1], y: [0, 1]}  # signed Rₙ does not depend on the labels
    n: [2, 3, 4, 6]
    at: {epsilon: {between: [0.01, 0.06]}}
  - &two_constants
    name: lecture
    claim: bounded_differences
    label: the two constant functions
    family: {name: finite, functions: [[0], [1]]}
    n: [2, 5, 10]
    at: {t: {between: [0.05, 0.7]}}
  - {<<: *two_constants, claim: penalty_tail, n: 50, at: {delta: {between: [0.1, 0.4]}}}
  - name: lecture
    claim: rademacher_oracle
    label: one constant function and then both
    family: {name: finite, functions: [[0], [1]], members: [[0], [0, 1]]}
    n: [50, 100, 200, 500]  # for smaller samples its bound is vacuous
    evaluations: 5000  # ample, and it keeps the time that a cluster is asked for short

# Worst cases over all laws, and over all learners. A figure of this file is drawn if the claim beside it is among the claims.
quantities:
  - name: best_learner
    beside: erm_lower_bound
    title: ERM beside the best learner
    caption: >-
      The mean excess risk in the class under the worst law, for ERM and for the best of all learners, which may return
      any classifier and may draw it at random. The dashed line is the bound 4.92√(V/n) from the proof of Theorem 1.1,
      which says nothing until it falls below 1. In the second panel, a level curve has the rate 1/√n. ERM settles a tie
      in favour of the first function, and ties are more likely at even n.
    label: Thresholds on two points, under the worst law
    axis: Mean excess risk
    family: {name: finite, functions: [[0, 0], [0, 1], [1, 1]]}
    n: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
    tolerance: 0.01
    worst: {ERM: mean_estimation_error, Bound of Theorem 1.1: estimation_bound}
    minimax: {The best learner: finite_sets}
    dashed: Bound of Theorem 1.1
    rate: -0.5
  - &free_lunch
    name: free_lunch
    beside: no_free_lunch
    title: No free lunch on a few points
    caption: >-
      The target is any labelling of the points, without noise. Each dot is the mean risk of the best learner under the
      worst such law. The theorem says that it is at least ¼ if there are 2n points or more.
    label: All labellings, without noise
    axis: Minimax mean risk
    population: {kind: points, eta: [0, 0]}
    family: finite_sets
    realizable: true
    n: [1, 2, 3, 4]
    minimax: {Two points: family}
  - {<<: *free_lunch, population: {kind: points, eta: [0, 0, 0]}, n: [1, 2, 3], minimax: {Three points: family}}
  - {<<: *free_lunch, population: {kind: points, eta: [0, 0, 0, 0]}, n: [1, 2], minimax: {Four points: family}}
  - &points_needed
    name: points_needed
    beside: pac_learning
    title: The points that are needed, and those that the theorem asks for
    caption: >-
      The class has the two constant functions, and the laws are all those of a label at one point. A learner fails if
      its excess risk is above ε = 0.3. Each dot is the least n from which it fails with probability at most δ under
      every law, at every size up to 70. So one point fewer does not suffice. The best learner can ignore points, and
      its number holds for all larger sizes too. ERM needs a few more, since it settles a tie in favour of the first
      function, which raises its probability at each even n. The dashed line is the number (4.92√V + √(2 log(1/δ)))²/ε²
      of Theorem 1.1 for V = 1. It must serve every class of that dimension, and here it is more than ten times what ERM
      needs. The table has the probabilities at each n.
    label: Two constant functions, ε = 0.3
    axis: Number of points
    family: {name: finite, functions: [[0], [1]]}
    n: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
        27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50,
        51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70]
    evaluations: 3000  # ample, and it keeps the time that a cluster is asked for short
    at: {epsilon: 0.3}
    points_needed: &deltas [0.2, 0.1, 0.05, 0.02, 0.01]
    worst: {ERM: estimation_tail}
    minimax: {The best learner: {loss: misses_by_epsilon}}
  - <<: *points_needed
    n: 1  # the theorem's number does not depend on it
    at: {epsilon: 0.3, delta: *deltas}
    worst: {Theorem 1.1: pac_sample_size}
    minimax: {}
    dashed: Theorem 1.1
  - &price_of_k
    name: price_of_k
    beside: rademacher_oracle
    title: The price of not knowing k
    caption: >-
      The laws are all those of a label at one point. The first model has the constant 0, and the second has both
      constants. A learner that is told k can promise the mean risk L*ₖ + rₖ, where rₖ is the minimax excess risk in
      that model. The price of a rule is the largest value of E L(f̂) − minₖ (L*ₖ + rₖ) over all laws. At the sizes
      shown, even the best learner pays more than half of r₂. The penalty Rₙ pays at most 1.5 times as much as the best
      learner, and the rule of Theorem 2.2 more than 20 times as much from n = 4 on. Here r₁ = 0, and r₂ is computed at
      each n. It enters as a decimal within 0.00002 of its value, which moves no price by more than that.
    label: One constant function, and then both
    axis: Price under the worst law
    family: {name: finite, functions: [[0], [1]], members: [[0], [0, 1]]}
    n: [1, 2, 4, 8, 16, 32, 64, 128, 256]
    tolerance: 0.005
    whole_list: true
    worst: {Rule of Theorem 2.2: price_of_theorem_penalty, Penalty Rₙ: price_of_rademacher_penalty}
  - {<<: *price_of_k, whole_list: false, k: 2, worst: {}, minimax: {The best learner: {loss: price_of_action}}}
  - <<: *price_of_k
    whole_list: false
    k: 2
    tolerance: 0.0001  # as for the r₂ within the prices, so that its bracket is rechecked
    worst: {}
    minimax: {Minimax excess risk r₂: family}
    dashed: Minimax excess risk r₂

sluice_library(tune
    algorithm_template.cpp candidate_grid.cpp messages.cpp policy_evaluation.cpp policy_evaluator.cpp policy_score.cpp
    recommendation.cpp simd_buckets.cpp size_search.cpp sweep.cpp tuning_dataset.cpp tuning_targets.cpp)
target_link_libraries(sluice_tune PUBLIC Sluice::analysis)

use whatif_model::IntOrPercent::{Count, Percent};
use whatif_model::PodDisruptionBudget;

#[test]
fn a_budget_counts_as_the_disruption_controller_does() {
    // minAvailable, maxUnavailable, (pods, healthy, scale), (expected, desired, allowed)
    let cases = [
        (Some(Count(2)), None, (4, 3, 9), (4, 2, 1)),
        (Some(Percent(80)), None, (4, 4, 4), (4, 4, 0)),
        (None, Some(Percent(10)), (4, 4, 4), (4, 3, 1)),
        (None, Some(Count(1)), (5, 5, 4), (4, 3, 2)),
        (None, Some(Count(9)), (3, 3, 3), (3, 0, 3)),
        (None, None, (3, 3, 3), (0, 0, 0)),
        // Pods without a controller have no scale, and a budget that expects no pod allows no eviction.
        (None, Some(Count(1)), (3, 3, 0), (0, 0, 0)),
        (Some(Percent(50)), None, (3, 3, 0), (0, 0, 0)),
    ];
    for (min_available, max_unavailable, (pods, healthy, scale), wanted) in cases {
        let budget = PodDisruptionBudget { min_available, max_unavailable, ..PodDisruptionBudget::default() };
        let status = budget.compute_status(pods, healthy, scale);
        assert_eq!((status.expected_pods, status.desired_healthy, status.disruptions_allowed), wanted, "{budget:?}");
    }
}

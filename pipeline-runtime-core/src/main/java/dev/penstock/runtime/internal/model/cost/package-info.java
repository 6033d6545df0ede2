/**
 * What attempts use, the prices of that, and the rule for the budget of a backfill. Start at {@code
 * UsageTotal}.
 */
@NullMarked
package dev.penstock.runtime.internal.model.cost;

import org.jspecify.annotations.NullMarked;

/**
 * Removes what the store no longer needs: old runs and backfills ({@code PrunePlan}, then {@code
 * RunPruner}), and replaced versions ({@code VersionRetention}).
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.maintenance;

import org.jspecify.annotations.NullMarked;

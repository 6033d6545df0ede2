/**
 * Writes a job's frames and deletions to the branch on which the Iceberg sink stages them. Start
 * with {@code BranchOutput}.
 */
@NullMarked
package dev.penstock.spark.internal.iceberg;

import org.jspecify.annotations.NullMarked;

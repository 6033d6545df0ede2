/**
 * Reads topics in batch runs: the ranges that a run has pinned, or those after its cursor. Start at
 * {@link dev.penstock.kafka.internal.read.BatchInput}.
 */
@NullMarked
package dev.penstock.kafka.internal.read;

import org.jspecify.annotations.NullMarked;

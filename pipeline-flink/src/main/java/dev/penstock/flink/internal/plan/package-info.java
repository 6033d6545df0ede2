/**
 * What all of a job's operators share: the plan that travels with the job, and how they talk to the
 * gate.
 */
@NullMarked
package dev.penstock.flink.internal.plan;

import org.jspecify.annotations.NullMarked;

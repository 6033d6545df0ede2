/**
 * What happens in the process that submits a job: planning its start, building its graph, and
 * watching it.
 */
@NullMarked
package dev.penstock.flink.internal.job;

import org.jspecify.annotations.NullMarked;
